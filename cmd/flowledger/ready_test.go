package main

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheHealthCheckReachesTheLocalServerUnderTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("a token went to a server whose certificate was not checked")
		}
		_, _ = io.WriteString(w, "{}")
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	noted := t.TempDir()
	if err := os.WriteFile(filepath.Join(noted, addressFile), []byte(server.URL), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv(tokenVariable, "secret")
	ask := func(r remote) error { return (&cli{remote: r}).askReady(t.Context()) }

	if err := ask(remote{data: noted}); err != nil {
		t.Errorf("at the address that the server has noted: %v", err)
	}
	t.Setenv("FLOWLEDGER_LISTEN", server.Listener.Addr().String())
	t.Setenv("FLOWLEDGER_TLS_CERT", "certificate.pem")
	if err := ask(remote{data: t.TempDir()}); err != nil {
		t.Errorf("at the address in the environment: %v", err)
	}
	if err := ask(remote{server: server.URL}); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Errorf("a server that is named must prove itself: %v", err)
	}
}
