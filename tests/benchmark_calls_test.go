package tests_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/outside/mail"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/model"
)

// BenchmarkHTTPNode runs instances from their start, through one request, to their end.
func BenchmarkHTTPNode(b *testing.B) {
	erp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer erp.Close()
	n := Open(b, engine.Config{Data: b.TempDir(), Outbound: Loopback})
	Must(n.PutConnection(b.Context(), "erp", api.PutConnection{URL: erp.URL, Headers: map[string]string{"X-Key": "k"}}))
	n.Deploy("d", Chain(model.Node{ID: "post", Type: model.HTTP, Connection: "erp", Body: "{sum: 1}"}))
	ids := make([]string, b.N)
	b.ResetTimer()
	InParallel(b, b.N, func(i int) error { ids[i] = n.Begin("d").ID; return nil })
	for _, id := range ids {
		Equal(b, n.Rested(id).Status, api.StatusCompleted)
	}
}

// BenchmarkMail runs from the start of each instance until its one mail has arrived.
func BenchmarkMail(b *testing.B) {
	server := testservers.SMTP(b, testservers.SMTPOptions{})
	n := Open(b, engine.Config{
		Data: b.TempDir(), Mail: mail.Config{SMTP: "smtp://" + server.Address, From: "f@x.example", PublicURL: "http://x"},
	})
	Must(n.PutUser(b.Context(), "ana", api.PutUser{Email: new("ana@x.example")}))
	n.Deploy("d", Chain(Task("a", "ana")))
	b.ResetTimer()
	InParallel(b, b.N, func(int) error { n.Begin("d"); return nil })
	server.Await("", b.N)
}
