package tests_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"

	"github.com/google/go-cmp/cmp"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/catalog"
	"github.com/flowledger/flowledger/projections/work"
)

var seeds = flag.Int("seeds", 200, "how many runs the simulation makes")

// simulation runs three nodes on a fake clock, with stores that fail, stall, and write but
// report a timeout. The seed fixes the commands and the faults; the order in which goroutines meet them is Go's.
type simulation struct {
	*Cluster
	mu     sync.Mutex
	random *rand.Rand
	// acknowledged holds the marks of the starts and finishes that were answered.
	acknowledged []string
	marks        atomic.Int64
	// stuck means that a client has given up.
	stuck atomic.Bool
	// plant is a fault that the checks must find.
	plant string
}

func (s *simulation) intN(n int) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.random.IntN(n)
}

func (s *simulation) fault(call string) Fault {
	switch roll := s.intN(100); {
	case call == s.plant && roll < 30:
		return Lies
	case roll >= 12:
		return Healthy
	default:
		return []Fault{Fails, TimesOut, Stalls}[roll%3]
	}
}

func simulate(t *testing.T, seed int, plant string) (violations []string) {
	synctest.Test(t, func(t *testing.T) {
		s := &simulation{Cluster: NewCluster(t, 3), random: rand.New(rand.NewPCG(uint64(seed), 0)), plant: plant}
		s.Nodes[0].Deploy("leaf", Activity(Task("a")))
		s.Nodes[0].Deploy("root", Chain(Call("leaf"), model.Node{ID: "t", Type: model.Timer, After: "1s"}, Task("b")))
		for range 4 {
			s.Inject(s.fault)
			var clients sync.WaitGroup
			for range 4 {
				clients.Go(func() { s.act(); s.act() })
			}
			clients.Wait()
			Pass(time.Duration(s.intN(1500)) * time.Millisecond)
			s.Restart(s.intN(len(s.Nodes)))
			if s.intN(4) == 0 {
				OK(t, s.Views.Clear(t.Context(), []projections.Projection{work.Projection, catalog.Projection}[s.intN(2)].Space()))
			}
		}
		s.Heal()
		Pass(8 * time.Second)
		violations = s.check()
	})
	return violations
}

// insist sends a command to any node until it gets an answer, as a careful client does.
func (s *simulation) insist(send func(ctx context.Context, n Node, mark string) error) (mark string, err error) {
	mark = fmt.Sprintf("mark-%d.", s.marks.Add(1))
	ctx := api.WithIdempotencyKey(s.T.Context(), mark)
	if s.plant == "no key" {
		ctx = s.T.Context()
	}
	for tries := 0; tries < 40 && !s.stuck.Load(); tries++ {
		// One answer in eight is lost on its way.
		err = send(ctx, s.Nodes[s.intN(len(s.Nodes))], mark)
		if !errors.Is(err, api.Unavailable) && (err != nil || s.intN(8) > 0) {
			return mark, err
		}
	}
	s.stuck.Store(true)
	return mark, api.Unavailable
}

func (s *simulation) acknowledge(mark string, err error) {
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.acknowledged = append(s.acknowledged, mark)
	}
}

func (s *simulation) act() {
	var items api.Page[api.WorkItem]
	_, _ = s.insist(func(ctx context.Context, n Node, _ string) (err error) {
		items, err = n.WorkItems(ctx, api.WorkItemQuery{Status: api.ItemOpen})
		return err
	})
	item := api.WorkItem{}
	if len(items.Items) > 0 {
		item = items.Items[s.intN(len(items.Items))]
	}
	// Refusals are part of the game: others act at the same time.
	switch roll, version := s.intN(20), 1+s.intN(3); {
	case roll < 7 || item.ID == "":
		s.acknowledge(s.insist(func(ctx context.Context, n Node, mark string) error {
			return Failure(n.StartInstance(ctx, api.StartInstance{DefinitionID: "root", Name: mark}))
		}))
	case roll < 15:
		s.acknowledge(s.insist(func(ctx context.Context, n Node, mark string) error {
			return Failure(n.Finish(ctx, item.ID, api.Finish{Comment: mark}))
		}))
	case roll < 17:
		_, _ = s.insist(func(ctx context.Context, n Node, mark string) error {
			return Failure(n.SaveDraft(ctx, DraftOf("leaf", Activity(Task(mark)), true)))
		})
	case roll < 19:
		_, _ = s.insist(func(ctx context.Context, n Node, _ string) error {
			found, err := n.Instance(ctx, item.InstanceID)
			if err == nil {
				_, err = n.CancelInstance(ctx, found.RootID, "")
			}
			return err
		})
	default:
		_, _ = s.insist(func(ctx context.Context, n Node, _ string) error {
			return n.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "root", Version: version})
		})
	}
}

func (s *simulation) check() (violations []string) {
	n := s.Nodes[0]
	violated := func(format string, args ...any) { violations = append(violations, fmt.Sprintf(format, args...)) }
	defer func() {
		if cause := recover(); cause != nil {
			violated("a query failed: %v", cause)
		}
	}()
	if s.stuck.Load() {
		violated("stuck: a command got no answer, however often it was sent")
	}
	live := answersOf(n)
	s.checkLog(live.Events, violated)
	s.checkInstances(live, violated)
	if verdict := Must(n.Verify(s.T.Context(), nil)); !verdict.OK {
		violated("broken chain: %s", verdict.Fault)
	}
	Must(n.Rebuild(s.T.Context()))
	if rebuilt := answersOf(n); !reflect.DeepEqual(live, rebuilt) {
		violated("views differ once rebuilt:\n%s", cmp.Diff(live, rebuilt))
	}
	return violations
}

func (s *simulation) checkLog(all []api.Event, violated func(string, ...any)) {
	counts, published := map[string]int{}, map[string]bool{}
	for _, e := range all {
		var data struct {
			Name, Comment, ChildID string
			Cause                  json.RawMessage
		}
		OK(s.T, json.Unmarshal(e.Data, &data))
		switch e.Type {
		case "InstanceStarted", "WorkItemFinished":
			if mark := data.Name + data.Comment; strings.HasPrefix(mark, "mark-") {
				counts[mark]++
			}
		case "ChildEnded":
			counts["the report of "+data.ChildID]++
		case "TimerFired":
			counts["the timer of "+e.Stream]++
		case "DraftSaved":
			if data.Cause != nil {
				counts["the cascade of "+string(data.Cause)]++
			}
		case "Published", "VersionRetracted", "Retracted":
			if published[e.Stream] && e.Type == "Published" {
				violated("two published versions in %s", e.Stream)
			}
			published[e.Stream] = e.Type == "Published"
		}
	}
	for what, count := range counts {
		if count > 1 {
			violated("twice: %s", what)
		}
	}
	for _, mark := range s.acknowledged {
		if counts[mark] == 0 {
			violated("lost: %s", mark)
		}
	}
}

func (s *simulation) checkInstances(live answers, violated func(string, ...any)) {
	n, ctx := s.Nodes[1], s.T.Context()
	for _, version := range live.Definitions {
		if flags := n.Flags(version.DefinitionID); strings.Count(flags, "L") != 1 || strings.Count(flags, "P") > 1 {
			violated("%s has the versions %s", version.DefinitionID, flags)
		}
	}
	for _, listed := range live.Instances {
		run := Must(n.Instance(ctx, listed.ID))
		if run.Status != listed.Status || run.Revision != listed.Revision {
			violated("views differ from the log on %s", run.ID)
		}
		if Failure(n.Version(ctx, run.VersionID)) != nil {
			violated("orphan: %s outlives its version", run.ID)
		}
		if parent, err := n.Instance(ctx, run.ParentID); run.ParentID != "" &&
			(err != nil || run.EndedAt == nil && !slices.Contains(parent.Active, "call-leaf")) {
			violated("orphan: %s outlives its call", run.ID)
		}
		running := func(child api.Instance) bool { return child.ParentID == run.ID && child.EndedAt == nil }
		if slices.Contains(run.Active, "t") ||
			slices.Contains(run.Active, "call-leaf") && !slices.ContainsFunc(live.Instances, running) {
			violated("stranded: %s waits at %v", run.ID, run.Active)
		}
	}
}

func TestNothingIsLostOrDoneTwiceWhateverFails(t *testing.T) {
	count := *seeds
	if testing.Short() {
		count = min(count, 10)
	}
	for seed := range count {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			for _, violation := range simulate(t, seed, "") {
				t.Error(violation)
			}
		})
	}
}

func TestTheSimulationFindsPlantedFaults(t *testing.T) {
	for plant, want := range map[string]string{
		"append": "lost", "no key": "twice", "follow": "views differ", "put": "views differ",
	} {
		t.Run(plant, func(t *testing.T) {
			for seed := range 30 {
				if slices.ContainsFunc(simulate(t, seed, plant),
					func(violation string) bool { return strings.HasPrefix(violation, want) }) {
					return
				}
			}
			t.Errorf("no run reported %q", want)
		})
	}
}

func TestACascadeThatIsStoppedAtAnyStepEndsTheSame(t *testing.T) {
	for steps, stopped := int64(0), true; stopped; steps++ {
		synctest.Test(t, func(t *testing.T) {
			c := NewCluster(t, 1)
			deployDiamond(c.Nodes[0])
			c.Nodes[0].Save("leaf", Activity(Task("b")))
			var appends atomic.Int64
			c.Inject(func(call string) Fault {
				if call == "append" && appends.Add(1) > 1+steps {
					return Fails
				}
				return Healthy
			})
			Must(c.Nodes[0].Publish(t.Context(), "leaf"))
			OK(t, c.Nodes[0].Close())
			stopped = appends.Load() > 1+steps

			c.Heal()
			c.Restart(0)
			OK(t, c.Nodes[0].Settle(t.Context()))
			checkDiamondIsRepinnedOnce(c.Nodes[0])
		})
	}
}
