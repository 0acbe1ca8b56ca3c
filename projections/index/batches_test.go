package index_test

import (
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/stores"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/recut"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/index"
)

func TestTheRowsAreTheSameHoweverTheLogFallsIntoBatches(t *testing.T) {
	for seed := range *seeds {
		c := NewCluster(t, 1)
		o := office{Node: c.Nodes[0], t: t, random: rand.New(rand.NewPCG(uint64(seed), 17)), clock: &setClock{}}
		o.hire()
		for range 200 {
			o.act()
		}
		OK(t, o.Close())
		OK(t, recut.Check(t.Context(), c.Log))
	}
}

func TestNoRowsAreMadeFromASpaceThatHasMovedOn(t *testing.T) {
	c, ctx := NewCluster(t, 1), t.Context()
	c.Nodes[0].Deploy("d", Chain(Task("a")))
	c.Nodes[0].Begin("d")
	store := Must(repository.New(ctx, repository.Config{Log: c.Log, Logger: Quiet}))
	rows := Must(stores.OpenIndex(ctx, stores.Memory, "", Quiet))
	defer rows.Close()
	cursor := store.Feed.Open(0)
	defer cursor.Close()
	step := projections.Step{Space: index.Projection.Space(), Events: Must(cursor.Read(ctx)).All()}
	write := index.Storage{Store: rows, Log: store}.NewWriter()

	OK(t, Must(write(ctx, step)).Commit("another node's"))
	Equal(t, errors.Is(Failure(write(ctx, step)), projections.ErrCheckpointMoved), true)
}

func TestAnItemThatComesBackToWhoForwardedItIsListedOnceAsDone(t *testing.T) {
	onEachStore(t, func(t *testing.T, open func(*testing.T, engine.Config) Node) {
		n, ctx := open(t, engine.Config{}), t.Context()
		n.Deploy("d", Chain(Task("a")))
		ana, bo := signedIn(n, "ana", api.PutUser{}), signedIn(n, "bo", api.PutUser{})
		first, second := n.Begin("d").WorkItems[0].ID, n.Begin("d").WorkItems[0].ID
		Must(ana.Forward(ctx, first, api.Handover{To: "bo"}))
		Must(ana.Finish(ctx, second, api.Finish{}))
		Must(bo.Forward(ctx, first, api.Handover{To: "ana"}))
		Must(ana.Finish(ctx, first, api.Finish{}))
		for range 2 {
			Equal(t, Pluck(inboxOf(t, ana, api.InboxQuery{View: api.InboxDone}), itemID), []string{first, second})
			Must(n.Rebuild(ctx))
		}
	})
}

func TestAnImportedRequestCountsForItsStartersDepartment(t *testing.T) {
	onEachStore(t, func(t *testing.T, open func(*testing.T, engine.Config) Node) {
		n, ctx := open(t, engine.Config{}), t.Context()
		n.Deploy("d", Chain(Task("a")))
		Must(n.PutDepartment(ctx, "sales", api.PutDepartment{}))
		Must(n.PutUser(ctx, "lin", api.PutUser{Department: new("sales")}))
		Must(n.ImportInstance(ctx, api.ImportInstance{Source: "Activiti", ForeignInstance: api.ForeignInstance{
			ID: "old", DefinitionID: "d", Version: 1, Starter: "lin", StartedAt: time.Now().Add(-time.Hour),
			At: []api.Position{{Node: "a", Assignee: "ana"}},
		}}))
		for range 2 {
			Equal(t, Pluck(n.List(api.InstanceQuery{Search: api.Search{Department: "sales"}}), IDOf), []string{"old"})
			Must(n.Rebuild(ctx))
		}
	})
}
