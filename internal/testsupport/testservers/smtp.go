package testservers

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/internal/formats/mimemail"
)

// SMTPOptions say what a mail server asks of its clients. The zero value asks nothing.
type SMTPOptions struct {
	// Certificate offers STARTTLS, or with Implicit TLS from the start.
	Certificate *Certificate
	Implicit    bool
	// Password is required of the user "flow", by PLAIN or, with OnlyLogin, by LOGIN.
	Password  string
	OnlyLogin bool
}

// MailServer is a real SMTP server that keeps what it is given.
type MailServer struct {
	// Address is HOST:PORT.
	Address string

	t       testing.TB
	options SMTPOptions
	arrived signal.Signal
	mu      sync.Mutex
	mails   []Mail
	refused map[string]int
}

// Mail is one that a mail server has taken.
type Mail struct {
	mimemail.Mail
	// Recipient is that of the envelope.
	Recipient string
	Raw       []byte
	OverTLS   bool
}

// SMTP starts a mail server.
func SMTP(t testing.TB, options SMTPOptions) *MailServer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s := &MailServer{Address: listener.Addr().String(), t: t, options: options, refused: map[string]int{}}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &mailSession{MailServer: s, conn: conn, admitted: options.Password == ""}, nil
	}))
	server.AllowInsecureAuth, server.ErrorLog = options.Certificate == nil, log.New(io.Discard, "", 0)
	if options.Certificate != nil {
		server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{options.Certificate.Certificate}}
	}
	if options.Implicit {
		listener = tls.NewListener(listener, server.TLSConfig)
	}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // It ends with Close.
	t.Cleanup(func() {
		server.Close()
		listener.Close()
		serving.Wait()
	})
	return s
}

// Refuse answers later mail to an address with a code, or with zero takes it again.
func (s *MailServer) Refuse(address string, code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refused[address] = code
}

// Mails gives all so far.
func (s *MailServer) Mails() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails)
}

// Await gives the mails to an address, or with "" to any, once there are at least so many.
func (s *MailServer) Await(address string, count int) (found []Mail) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	err := s.arrived.Until(ctx, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(s.mails) >= count {
			found = slices.DeleteFunc(slices.Clone(s.mails),
				func(m Mail) bool { return address != "" && m.Recipient != address })
		}
		return len(found) >= count
	})
	if err != nil {
		s.t.Fatalf("%q has had %d mails, and waits in vain for %d", address, len(found), count)
	}
	return found
}

type mailSession struct {
	*MailServer
	conn      *smtp.Conn
	admitted  bool
	recipient string
}

func (s *mailSession) AuthMechanisms() []string {
	if s.options.OnlyLogin {
		return []string{sasl.Login}
	}
	return []string{sasl.Plain}
}

func (s *mailSession) Auth(mechanism string) (sasl.Server, error) {
	check := func(_, user, password string) error {
		s.admitted = user == "flow" && password == s.options.Password
		if !s.admitted {
			return smtp.ErrAuthFailed
		}
		return nil
	}
	switch {
	case mechanism != s.AuthMechanisms()[0]:
		return nil, smtp.ErrAuthUnknownMechanism
	case mechanism == sasl.Login:
		return &loginDialogue{check: check}, nil
	}
	return sasl.NewPlainServer(check), nil
}

type loginDialogue struct {
	check   func(identity, user, password string) error
	answers []string
}

func (d *loginDialogue) Next(answer []byte) (challenge []byte, done bool, err error) {
	if answer != nil {
		d.answers = append(d.answers, string(answer))
	}
	if len(d.answers) < 2 {
		return []byte([]string{"Username:", "Password:"}[len(d.answers)]), false, nil
	}
	return nil, true, d.check("", d.answers[0], d.answers[1])
}

func (s *mailSession) Mail(string, *smtp.MailOptions) error {
	if !s.admitted {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if code := s.refused[to]; code != 0 {
		return &smtp.SMTPError{Code: code, Message: "no such mailbox"}
	}
	s.recipient = to
	return nil
}

func (s *mailSession) Data(content io.Reader) error {
	raw, readFault := io.ReadAll(content)
	parsed, parseFault := mimemail.Read(bytes.NewReader(raw))
	if err := errors.Join(readFault, parseFault); err != nil {
		return err
	}
	_, overTLS := s.conn.TLSConnectionState()
	s.mu.Lock()
	s.mails = append(s.mails, Mail{Mail: parsed, Recipient: s.recipient, Raw: raw, OverTLS: overTLS})
	s.mu.Unlock()
	s.arrived.Notify()
	return nil
}

func (*mailSession) Reset()        {}
func (*mailSession) Logout() error { return nil }
