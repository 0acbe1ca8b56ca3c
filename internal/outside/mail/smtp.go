package mail

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	netmail "net/mail"
	"net/textproto"
	"slices"
	"strings"
	"time"

	"github.com/wneessen/go-mail/smtp"
)

const sendTimeout = 30 * time.Second

// server is where mail is handed in.
type server struct {
	host, address  string
	user, password string
	implicitTLS    bool
	// roots, if set, replace the system's, and remote treats a loopback address as any other. Tests set them.
	roots  *x509.CertPool
	remote bool
}

// bounce is the server's final refusal of one mail. Any other failure is the server's or its settings', and may pass.
type bounce struct{ error }

// send hands in one mail, over a connection of its own.
func (s server) send(ctx context.Context, helo, from, to string, message io.WriterTo) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.address)
	if err != nil {
		return fmt.Errorf("the mail server cannot be reached: %w", err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	client, err := s.open(conn, helo)
	if err == nil {
		err = transfer(client, from, to, message)
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the mail server has not answered in time; smtp:// is for ports like 587, and smtps:// for 465")
	}
	return err
}

// open greets, secures and signs in.
func (s server) open(conn net.Conn, helo string) (*smtp.Client, error) {
	isLocal := conn.RemoteAddr().(*net.TCPAddr).IP.IsLoopback() && !s.remote
	secure := &tls.Config{ServerName: s.host, RootCAs: s.roots, MinVersion: tls.VersionTLS12}
	if s.implicitTLS {
		conn = tls.Client(conn, secure)
	}
	client, err := smtp.NewClient(conn, s.host)
	if err == nil {
		err = client.Hello(helo)
	}
	if err != nil {
		return nil, fmt.Errorf("the mail server gave no greeting: %w", err)
	}
	switch offersTLS, _ := client.Extension("STARTTLS"); {
	case s.implicitTLS:
	case offersTLS:
		// On loopback plain text would do, and a local relay's certificate is seldom for that address.
		secure.InsecureSkipVerify = isLocal
		if err := client.StartTLS(secure); err != nil {
			return nil, fmt.Errorf("TLS with the mail server failed: %w", err)
		}
	case !isLocal:
		return nil, errors.New(
			"the mail server does not offer STARTTLS, so nothing was sent; use a port that does, or smtps://",
		)
	}
	return client, s.signIn(client)
}

func (s server) signIn(client *smtp.Client) error {
	if s.user == "" {
		return nil
	}
	const unencrypted = true // Only a loopback connection comes here without TLS.
	auth := smtp.PlainAuth("", s.user, s.password, s.host, unencrypted)
	_, offered := client.Extension("AUTH")
	if mechanisms := strings.Fields(offered); !slices.Contains(mechanisms, "PLAIN") &&
		slices.Contains(mechanisms, "LOGIN") {
		auth = smtp.LoginAuth(s.user, s.password, s.host, unencrypted)
	}
	if err := client.Auth(auth); err != nil {
		return fmt.Errorf("the mail server refused the user or the password: %w", err)
	}
	return nil
}

func transfer(client *smtp.Client, from, to string, message io.WriterTo) error {
	if err := client.Mail(path(from)); err != nil {
		return fmt.Errorf("the mail server refused the sender %s: %w", from, err)
	}
	if err := client.Rcpt(path(to)); err != nil {
		return refusal("the address "+to, err)
	}
	data, err := client.Data()
	if err == nil {
		_, err = message.WriteTo(data)
	}
	if err == nil {
		err = data.Close()
	}
	if err != nil {
		return refusal("the mail to "+to, err)
	}
	_ = client.Quit() // The mail has been taken.
	return nil
}

// path is an address as the envelope has it: in angle brackets, and quoted where it must be.
func path(address string) string { return (&netmail.Address{Address: address}).String() }

func refusal(what string, cause error) error {
	const signInFirst = 530
	reply, isReply := errors.AsType[*textproto.Error](cause)
	if !isReply {
		return fmt.Errorf("the connection to the mail server broke: %w", cause)
	}
	err := fmt.Errorf("the mail server refused %s: %d %.300s", what, reply.Code, reply.Msg)
	if reply.Code >= 500 && reply.Code != signInFirst {
		return bounce{err}
	}
	return err
}
