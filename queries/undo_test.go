package queries_test

import (
	"net/http"
	"net/http/httptest"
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

func TestAHiddenValueDoesNotShowInTheFailureOfARequest(t *testing.T) {
	erp := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.URL.Path+"/100%") // The client's complaint quotes this.
		w.WriteHeader(http.StatusFound)
	}))
	defer erp.Close()
	n, ctx := Open(t, engine.Config{Outbound: Loopback}), t.Context()
	Must(n.PutConnection(ctx, "erp", api.PutConnection{URL: erp.URL}))
	m := Chain(Task("review", "mia"), model.Node{
		ID: "post", Type: model.HTTP, Connection: "erp", Attempts: 1,
		Path: "/{ref}", Inputs: map[string]model.Expression{"ref": "ref"},
	})
	m.Inputs = []model.Field{{Name: "ref", VisibleTo: model.ListOf("start")}}
	n.Deploy("d", m)
	run := Must(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Variables: model.Variables{"ref": "zymosis"}}))
	Must(n.As("", "mia").Finish(ctx, run.WorkItems[0].ID, api.Finish{}))
	n.Rested(run.ID)
	showing := func(reader api.Service) (types []string) {
		for _, e := range Must(reader.InstanceHistory(ctx, run.ID, api.Paging{})).Items {
			if strings.Contains(string(e.Data), "zymosis") {
				types = append(types, e.Type)
			}
		}
		return types
	}
	Contains(t, strings.Join(showing(n), " "), "ConnectionCalled")
	Equal(t, showing(n.As("", "mia")), nil)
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
