// Package mailbox stands in for a mail server in the demo. It takes the engine's real mail on a loopback port, passes
// none on, and shows it on a page.
package mailbox

import (
	"io"
	"log"
	"net"
	"slices"
	"sync"

	"github.com/emersion/go-smtp"

	"github.com/flowledger/flowledger/internal/formats/mimemail"
)

// kept is how many of the latest mails it holds.
const kept = 500

// Mailbox is everyone's.
type Mailbox struct {
	// URL is for the engine's --smtp.
	URL    string
	server *smtp.Server

	mu    sync.Mutex
	mails []received
}

type received struct {
	mimemail.Mail
	To string
}

// Open starts one.
func Open() (*Mailbox, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	m := &Mailbox{URL: "smtp://" + listener.Addr().String()}
	m.server = smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{box: m}, nil }))
	m.server.MaxMessageBytes, m.server.ErrorLog = 1<<20, log.New(io.Discard, "", 0)
	go func() { _ = m.server.Serve(listener) }() // It ends with Close.
	return m, nil
}

// Close stops taking mail.
func (m *Mailbox) Close() error { return m.server.Close() }

// all gives the mails, newest first.
func (m *Mailbox) all() []received {
	m.mu.Lock()
	defer m.mu.Unlock()
	mails := slices.Clone(m.mails)
	slices.Reverse(mails)
	slices.SortStableFunc(mails, func(a, b received) int { return b.Date.Compare(a.Date) })
	return mails
}

type session struct {
	box *Mailbox
	to  string
}

func (*session) Mail(string, *smtp.MailOptions) error { return nil }
func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = to
	return nil
}

func (s *session) Data(content io.Reader) error {
	mail, err := mimemail.Read(content)
	if err != nil {
		return err
	}
	s.box.mu.Lock()
	defer s.box.mu.Unlock()
	s.box.mails = append(s.box.mails[max(0, len(s.box.mails)+1-kept):], received{mail, s.to})
	return nil
}
