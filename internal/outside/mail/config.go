package mail

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"net/url"
	"strings"
)

// Config is flowledger.Mail, which documents it.
type Config struct{ SMTP, From, PublicURL string }

// IsOn reports whether there is a server to send through.
func (c Config) IsOn() bool { return c.SMTP != "" }

// Check says what is wrong with the settings of a server that is to send mail.
func (c Config) Check() error {
	if !c.IsOn() {
		return nil
	}
	_, err := c.parse()
	return err
}

type settings struct {
	server server
	from   *netmail.Address
	// publicURL has no slash at its end.
	publicURL string
}

func (c Config) parse() (s settings, err error) {
	s.server, err = parseServer(c.SMTP)
	if err != nil {
		return s, err
	}
	s.from, err = netmail.ParseAddress(c.From)
	if err != nil {
		return s, fmt.Errorf(`mail needs a sender (--mail-from) like "Approvals <flow@example.com>", not %q`, c.From)
	}
	public, err := url.Parse(c.PublicURL)
	if err != nil || public.Scheme != "http" && public.Scheme != "https" || public.Host == "" || public.User != nil ||
		strings.ContainsAny(c.PublicURL, "?#") {
		return s, errors.New("mail needs the address at which people reach the console (--public-url), " +
			"like https://flow.example.com")
	}
	s.publicURL = strings.TrimRight(public.String(), "/")
	return s, nil
}

// parseServer never quotes the URL, which may hold a password.
func parseServer(text string) (server, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "smtp" && parsed.Scheme != "smtps" || parsed.Hostname() == "" ||
		strings.Trim(parsed.Path, "/") != "" || strings.ContainsAny(text, "?#") {
		return server{}, errors.New("the mail server (--smtp) must be smtp://USER:PASSWORD@HOST:PORT or smtps://..., " +
			"with / ? # % and spaces in the password percent-encoded")
	}
	s := server{host: parsed.Hostname(), implicitTLS: parsed.Scheme == "smtps", user: parsed.User.Username()}
	s.password, _ = parsed.User.Password()
	s.address = net.JoinHostPort(s.host,
		cmp.Or(parsed.Port(), map[string]string{"smtp": "587", "smtps": "465"}[parsed.Scheme]))
	return s, nil
}
