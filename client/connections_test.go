package client_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func connections(t *testing.T, s *site) {
	const id = "ERP 系统?"
	ctx := t.Context()
	put := api.PutConnection{URL: enginetest.NewHook(t).URL, Headers: map[string]string{"X-Key": "k"}, IfMatch: "0"}
	made := must(s.root.PutConnection(ctx, id, put))(t)
	_, err := s.root.PutConnection(ctx, id, put)
	same(t, api.CodeOf(err), api.Stale)
	same(t, must(s.root.Connection(ctx, id))(t), made)
	same(t, must(s.root.Connections(ctx, api.Paging{}))(t).Items, []api.Connection{made})
	same(t, must(s.root.TestConnection(ctx, id))(t).Status, 200)
	same(t, len(must(s.root.ConnectionCalls(ctx, id, api.Paging{}))(t).Items), 0)
	must(0, s.root.DeleteConnection(ctx, id))(t)
}
