package mail

import (
	"crypto/x509"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/internal/text/translate"
)

func TestMailIsHandedInOnlyOverTLSExceptOnLoopback(t *testing.T) {
	certificate, roots := testservers.NewCertificate(t), x509.NewCertPool()
	roots.AddCert(certificate.Leaf)
	type options = testservers.SMTPOptions
	const password, signIn = "p@ss/zymosis", "flow:p%40ss%2Fzymosis@"
	guarded := options{Certificate: &certificate, Password: password}
	byLogin, implicit := guarded, guarded
	byLogin.OnlyLogin, implicit.Implicit = true, true
	for name, c := range map[string]struct {
		options        options
		url            string
		local, unknown bool
		says           string
	}{
		"STARTTLS":          {options: guarded, url: "smtp://" + signIn},
		"LOGIN":             {options: byLogin, url: "smtp://" + signIn},
		"implicit":          {options: implicit, url: "smtps://" + signIn},
		"loopback":          {options: options{Password: password}, url: "smtp://" + signIn, local: true},
		"a local relay":     {options: options{Certificate: &certificate}, url: "smtp://", local: true, unknown: true},
		"no TLS":            {options: options{Password: password}, url: "smtp://" + signIn, says: "not offer STARTTLS"},
		"a strange issuer":  {options: guarded, url: "smtp://" + signIn, unknown: true, says: "certificate"},
		"another, implicit": {options: implicit, url: "smtps://" + signIn, unknown: true, says: "certificate"},
		"a wrong password":  {options: guarded, url: "smtp://flow:zymosis@", says: "password"},
		"no password":       {options: guarded, url: "smtp://", says: "sender"},
	} {
		t.Run(name, func(t *testing.T) {
			server := testservers.SMTP(t, c.options)
			s, err := Config{c.url + server.Address, "审批 <flow@flow.example>", "https://flow.example"}.parse()
			if err != nil {
				t.Fatal(err)
			}
			s.server.remote, s.server.roots = !c.local, roots
			if c.unknown {
				s.server.roots = x509.NewCertPool()
			}
			err = s.post(t.Context(), "id", "ana@例.example", time.Now(), wordTest(translate.English, s.publicURL))
			mails := server.Mails()
			if c.says == "" {
				if err != nil || mails[0].OverTLS != (c.options.Certificate != nil) || mails[0].Recipient != "ana@xn--fsq.example" {
					t.Errorf("got %v and %v", err, mails)
				}
				return
			}
			// The operator can mend these, so they are no bounces.
			_, bounced := errors.AsType[bounce](err)
			if err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), "zymosis") ||
				bounced || len(mails) > 0 {
				t.Errorf("got %v and %d mails", err, len(mails))
			}
		})
	}
}

func TestWrongSettingsNameTheirFlagAndNoPassword(t *testing.T) {
	const smtp, from, public = "smtp://me:zymosis@mail.example", "flow@flow.example", "https://flow.example"
	for config, flag := range map[Config]string{
		{"mail.example:25", from, public}: "--smtp", {"smtp://me:zymosis/x@mail.example", from, public}: "--smtp",
		{"smtp://me:1#zymosis@mail.example", from, public}: "--smtp", {smtp, "", public}: "--mail-from",
		{smtp, from, ""}: "--public-url", {smtp, from, "flow.example"}: "--public-url",
	} {
		if err := config.Check(); err == nil || !strings.Contains(err.Error(), flag) ||
			strings.Contains(err.Error(), "zymosis") {
			t.Errorf("%v: %v", config, err)
		}
	}
}
