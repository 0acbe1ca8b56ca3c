package mail

import (
	"context"
	_ "embed"
	"fmt"
	html "html/template"
	netmail "net/mail"
	"net/url"
	"strings"
	"sync"
	text "text/template"
	"time"

	gomail "github.com/wneessen/go-mail"
	"golang.org/x/net/idna"
)

var (
	//go:embed templates/letter.html
	htmlSource string
	//go:embed templates/letter.txt
	textSource string

	htmlTemplate = sync.OnceValue(func() *html.Template { return html.Must(html.New("").Parse(htmlSource)) })
	textTemplate = sync.OnceValue(func() *text.Template { return text.Must(text.New("").Parse(textSource)) })
)

// post sends one mail. Its id becomes the Message-ID, by which a mailbox can drop a repeat.
func (s settings) post(ctx context.Context, id, address string, at time.Time, worded wording) error {
	to, err := deliverable(address)
	if err != nil {
		return bounce{fmt.Errorf("%q is not an address that mail can go to; correct it, then retry", address)}
	}
	public, _ := url.Parse(s.publicURL) // It has been checked.
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(s.from)
	message.ToMailAddress(to)
	message.Subject(worded.Subject)
	message.SetMessageIDWithValue(id + s.from.Address[strings.LastIndex(s.from.Address, "@"):])
	message.SetDateWithValue(at)
	message.SetGenHeader("Content-Language", worded.Language)
	message.SetGenHeader("List-Unsubscribe", "<"+worded.Settings+">")
	// These keep out-of-office replies away.
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	message.SetGenHeader("X-Auto-Response-Suppress", "OOF, AutoReply")
	if err := message.SetBodyTextTemplate(textTemplate(), worded); err != nil {
		return err
	}
	if err := message.AddAlternativeHTMLTemplate(htmlTemplate(), worded); err != nil {
		return err
	}
	return s.server.send(ctx, heloName(public.Hostname()), s.from.Address, to.Address, message)
}

// deliverable spells the domain in ASCII, which every server takes.
func deliverable(address string) (*netmail.Address, error) {
	mailbox, domain, _ := strings.Cut(address, "@")
	domain, err := idna.Lookup.ToASCII(domain)
	if err != nil {
		return nil, err
	}
	return netmail.ParseAddress("<" + mailbox + "@" + domain + ">")
}

// heloName is how the server introduces itself: by a name, or by an address in brackets.
func heloName(host string) string {
	switch {
	case strings.Contains(host, ":"):
		return "[IPv6:" + host + "]"
	case strings.Trim(host, "0123456789.") == "":
		return "[" + host + "]"
	}
	ascii, _ := idna.ToASCII(host) // At worst it is the name as it was.
	return ascii
}
