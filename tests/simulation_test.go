package tests_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

var seeds = flag.Int("seeds", 16, "how many runs the simulation makes")

// simulation runs three nodes on a fake clock, with stores that fail, stall, and write but
// report a timeout. The seed fixes the commands and the faults; the order in which goroutines meet them is Go's.
type simulation struct {
	*Cluster
	mu     sync.Mutex
	random *rand.Rand
	marks  atomic.Int64
	// stuck means that a client has given up.
	stuck atomic.Bool
	// plant is a fault that the checks must find.
	plant string
}

// nodesFor gives a log that loses appends to one node alone. Several would fork its streams, and then anything may
// happen, where the checks are to find one loss.
func nodesFor(plant string) int {
	if plant == "append" {
		return 1
	}
	return 3
}

func (s *simulation) node(i int) Node { return s.Nodes[i%len(s.Nodes)] }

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
		"append": "lost", "no key": "twice", "follow": "views differ", "put": "views differ", "send": "unheard",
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
