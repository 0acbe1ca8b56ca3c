package queries_test

import (
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

func TestAHiddenValueDoesNotShowInAnUndo(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	m := Chain(Undoable("pay"), Task("review", "mia"))
	m.Inputs = []model.Field{{Name: "ref", VisibleTo: model.ListOf("start")}}
	n.Deploy("d", m)
	id := n.Begin("d").ID
	n.DoJob("do", "zymosis")
	shows := func(reader api.Service) bool {
		history := Must(reader.InstanceHistory(ctx, id, api.Paging{})).Items
		kept := func(e api.Event) string { return map[string]string{"UndoKept": string(e.Data)}[e.Type] }
		return strings.Contains(strings.Join(Pluck(history, kept), ""), "zymosis")
	}
	Equal(t, []bool{shows(n), shows(n.As("", "mia"))}, []bool{true, false})
}

func TestTheRouteAheadLeadsPastWhatWaitsForAnUndo(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(Undoable("a"), model.Node{ID: "c", Type: model.Compensate}, Undoable("b"), Task("review")))
	id := n.Begin("d").ID
	n.DoJob("do", "A")
	Equal(t, n.Settled(id).Active, []string{"c"})
	route := Must(n.PreviewInstance(ctx, id))
	Equal(t, []any{len(route.Steps), route.Complete}, []any{1, true})
}
