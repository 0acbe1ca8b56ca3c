package testservers

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

// Certificate is for 127.0.0.1 and example.com, and is its own authority.
type Certificate struct {
	tls.Certificate
	// File and KeyFile hold it as PEM.
	File, KeyFile string
}

// NewCertificate borrows the certificate of the standard library's test server, which is the same each time.
func NewCertificate(t testing.TB) Certificate {
	web := httptest.NewTLSServer(nil)
	web.Close()
	pair, dir := web.TLS.Certificates[0], t.TempDir()
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	must(t, err)
	write := func(name, kind string, content []byte) string {
		path := filepath.Join(dir, name)
		must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600))
		return path
	}
	return Certificate{
		Certificate: pair,
		File:        write("certificate.pem", "CERTIFICATE", pair.Certificate[0]),
		KeyFile:     write("key.pem", "PRIVATE KEY", key),
	}
}
