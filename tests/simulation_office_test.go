package tests_test

import (
	"context"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/recut"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/catalog"
	"github.com/flowledger/flowledger/projections/work"
)

// officeSimulation has people, workers and admins do a little of everything while the stores fail. Whatever a command
// writes bears its mark.
type officeSimulation struct {
	*simulation
	// acknowledged gives the instance of each mark whose command was answered, and files the id of its upload.
	acknowledged, files map[string]string
	// heard holds the bodies that the webhook has had, by their ids.
	heard map[string][]string
	// migrated holds the answer to each migration, erasedIDs the requests whose erasure was answered, and handedOver the
	// items that the answers to handovers have counted.
	migrated   []api.Instance
	erasedIDs  []string
	handedOver atomic.Int64
}

// stages are where a request waits on its way, in order.
var stages = []string{"call-leaf", "t", "job", "paid", "b"}

func simulate(t *testing.T, seed int, plant string) (violations []string) {
	synctest.Test(t, func(t *testing.T) {
		s := &officeSimulation{
			simulation:   &simulation{random: rand.New(rand.NewPCG(uint64(seed), 0)), plant: plant},
			acknowledged: map[string]string{}, files: map[string]string{}, heard: map[string][]string{},
		}
		s.Cluster = NewClusterWithReceiver(t, nodesFor(plant), http.HandlerFunc(s.hear))
		s.setUp()
		for range 4 {
			s.Inject(s.fault)
			var clients sync.WaitGroup
			for range 4 {
				clients.Go(func() { s.act(); s.act(); s.act() })
			}
			clients.Wait()
			Pass(time.Duration(s.intN(1500)) * time.Millisecond)
			s.Restart(s.intN(len(s.Nodes)))
			if s.intN(4) == 0 {
				lost := []projections.Projection{work.Projection, catalog.Projection}[s.intN(2)]
				OK(t, s.Views.Clear(t.Context(), lost.Space()))
			}
		}
		s.Heal()
		Pass(4 * time.Second)
		_ = Failure(s.Nodes[0].SuspendDefinition(t.Context(), "tick")) // A planted fault may have broken it.
		Pass(12 * time.Second)
		violations = s.check()
		if plant == "" {
			for _, n := range s.Nodes {
				OK(t, n.Close())
			}
			OK(t, recut.Check(t.Context(), s.Log))
		}
	})
	return violations
}

func (s *officeSimulation) setUp() {
	n, ctx := s.Nodes[0], s.T.Context()
	for _, id := range []string{"ana", "bo", "dan"} {
		Must(n.PutUser(ctx, id, api.PutUser{}))
	}
	n.Deploy("leaf", Activity(Task("a")))
	n.Deploy("root", Chain(Call("leaf"), model.Node{ID: "t", Type: model.Timer, After: "1s"}, Undoable("job"),
		model.Node{ID: "paid", Type: model.Message, Message: "paid"}, Task("b")))
	tick := Chain()
	tick.Triggers = []model.Trigger{{Cron: "*/5 * * * * *"}}
	n.Deploy("tick", tick)
	starts := []api.NoticeType{api.NoticeInstanceStarted}
	Must(n.PutWebhook(ctx, "hook", api.PutWebhook{URL: "http://127.0.0.1/", Types: starts}))
}

func (s *officeSimulation) hear(_ http.ResponseWriter, request *http.Request) {
	body, id := Must(io.ReadAll(request.Body)), request.Header.Get("Webhook-Id")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard[id] = append(s.heard[id], string(body))
}

// target is what an act works on: some request, and some open item. Either may be missing.
type target struct {
	run  api.Instance
	item api.WorkItem
}

// act does one thing. Refusals are part of the game: others act at the same time.
func (s *officeSimulation) act() {
	var on target
	_, _ = s.insist(func(ctx context.Context, n Node, _ string) error {
		runs, err := n.Instances(ctx, api.InstanceQuery{DefinitionID: "root"})
		if err != nil || len(runs.Items) == 0 {
			return err
		}
		items, err := n.WorkItems(ctx, api.WorkItemQuery{Status: api.ItemOpen})
		on.run = runs.Items[s.intN(len(runs.Items))]
		if len(items.Items) > 0 {
			on.item = items.Items[s.intN(len(items.Items))]
		}
		return err
	})
	acts := []func(target) marked{
		s.start, s.start, s.start, s.start, s.takeOver, s.finish, s.finish, s.finish, s.finish, s.doJob, s.doJob, s.doJob,
		s.pay, s.pay, s.attach, s.move, s.migrate, s.delegate, s.handOver, s.redesign, s.cancel, s.erase, s.erase,
		s.deleteVersion,
	}
	command := s.start(on)
	if on.run.ID != "" {
		command = acts[s.intN(len(acts))](on)
	}
	var written string
	mark, err := s.insist(func(ctx context.Context, n Node, mark string) (err error) {
		written, err = command(ctx, n, mark)
		return err
	})
	if err == nil && written != "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.acknowledged[mark] = written
	}
}
