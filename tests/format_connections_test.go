package tests_test

import (
	"net/http"
	"net/http/httptest"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// recordConnections leaves no request under way, so whoever opens the sample calls nothing.
func recordConnections(n Node) {
	ctx := n.T.Context()
	erp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer erp.Close()
	for _, id := range []string{"kept", "dropped"} {
		Must(n.PutConnection(ctx, id, api.PutConnection{URL: erp.URL, Headers: map[string]string{"X-Key": "sample"}}))
	}
	OK(n.T, n.DeleteConnection(ctx, "dropped"))
	n.Deploy("posting", Chain(model.Node{
		ID: "post", Type: model.HTTP, Connection: "kept", Method: "PUT", Path: "/orders/{n}", Body: "{sum: 1}",
		Inputs: map[string]model.Expression{"n": "7"}, Query: map[string]model.Expression{"dry": "true"}, Timeout: "1m",
		Outputs: map[string]model.Expression{"status": "response.status"},
	}))
	Equal(n.T, n.Rested(n.Begin("posting").ID).Status, api.StatusCompleted)
}
