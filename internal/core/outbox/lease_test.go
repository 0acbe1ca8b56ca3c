package outbox_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/outbox"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func (w *world) takes(d time.Duration) {
	w.answers(func(ctx context.Context, _ outbox.Message) error { return wait(ctx, d) })
}

func TestNodesThatComeAndGoSendEachThingOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		random, nodes := rand.New(rand.NewPCG(1, 2)), []*node{w.start(), w.start(), w.start()}
		w.takes(300 * time.Millisecond)
		for i, id := range numbered(200) {
			w.publish(id)
			// Some pauses are long enough for the lease to be given back.
			time.Sleep(time.Duration(random.ExpFloat64() * float64(2*time.Second)))
			if i%10 == 0 {
				nodes[i%3].close()
				nodes[i%3] = w.start()
			}
		}
		Pass(time.Minute)
		told := w.told()
		Equal(w.t, []int{len(told), len(slices.Compact(slices.Sorted(slices.Values(told))))}, []int{200, 200})

		before := w.writes.Load()
		Pass(time.Hour)
		Equal(w.t, w.writes.Load(), before)
	})
}

func TestANodeThatIsCutOffStopsSendingBeforeAnotherBegins(t *testing.T) {
	inWorld(t, func(w *world) {
		first, stopped := w.start(), make(chan time.Time, 1)
		w.answers(func(ctx context.Context, _ outbox.Message) error {
			<-ctx.Done()
			stopped <- time.Now()
			return ctx.Err()
		})
		w.publish("a")
		Pass(time.Second)
		second := w.start()
		Pass(time.Minute)
		before := w.take()
		Equal(w.t, len(before), 1)

		w.fails(nil)
		first.cutOff.Store(true)
		Pass(outbox.DefaultLease + time.Second)
		after := w.take()
		Equal(w.t, Pluck(after, func(a attempt) string { return a.ID }), []string{before[0].ID})
		if !after[0].at.After(<-stopped) {
			w.t.Error("two nodes sent at once")
		}
		Equal(w.t, len(second.list(api.DeliveryDelivered)), 1)
	})
}

func TestABacklogThatTakesLongerToReadThanALeaseIsSent(t *testing.T) {
	inWorld(t, func(w *world) {
		first := w.start()
		w.publish("a")
		Pass(time.Minute)
		first.close()
		w.publish("b")

		w.readsTake = 2 * outbox.DefaultLease
		w.start()
		w.start()
		Pass(2 * time.Minute)
		Equal(w.t, w.told(), []string{"a/1", "b/1"})
	})
}

func TestALeaseIsKeptThoughEachWriteTakesAThirdOfIt(t *testing.T) {
	inWorld(t, func(w *world) {
		w.writesTake = outbox.DefaultLease / 3
		w.takes(2 * outbox.DefaultLease)
		n := w.start()
		w.publish("a")
		Pass(time.Minute)
		Equal(w.t, w.told(), []string{"a/1"})
		Equal(w.t, len(n.list(api.DeliveryDelivered)), 1)
	})
}

// A channel knows of its receivers by the feed, and would take a new one's deliveries for needless.
func TestANodeTakesOverOnlyOnceItHasHeardWhatTheLastHolderHad(t *testing.T) {
	inWorld(t, func(w *world) {
		first := w.start()
		w.fails(errDown)
		w.publish("a")
		Pass(time.Second)
		second := w.start()
		second.lag.Store(int64(time.Hour))
		Pass(time.Second)
		w.publish("b")
		Pass(3 * time.Second)
		first.close()
		w.take()
		w.fails(nil)

		Pass(59 * time.Minute)
		Equal(w.t, w.told(), nil)
		Pass(2 * time.Minute)
		Equal(w.t, slices.Sorted(slices.Values(w.told())), []string{"a/1", "b/1"})
	})
}

func TestWhateverIsNotSavedIsSentAgainInOrder(t *testing.T) {
	inWorld(t, func(w *world) {
		random, n := rand.New(rand.NewPCG(3, 4)), w.start()
		w.takes(30 * time.Millisecond)
		const rounds = 40
		for range rounds {
			w.publish("a", "b", "c")
			time.Sleep(time.Duration(random.IntN(150)) * time.Millisecond)
			if random.IntN(3) == 0 {
				n.cutOff.Store(true)
				n.close()
				n = w.start()
				time.Sleep(outbox.DefaultLease)
			}
		}
		Pass(time.Minute)
		furthest, ids := map[string]int{}, map[string]bool{}
		for _, a := range w.take() {
			about := a.Notice.Data
			if about.Version > furthest[about.DefinitionID]+1 {
				w.t.Fatalf("%s/%d came after %d", about.DefinitionID, about.Version, furthest[about.DefinitionID])
			}
			furthest[about.DefinitionID], ids[a.ID] = max(furthest[about.DefinitionID], about.Version), true
		}
		Equal(w.t, furthest, map[string]int{"a": rounds, "b": rounds, "c": rounds})
		Equal(w.t, []int{len(ids), len(n.list(api.DeliveryDelivered))}, []int{3 * rounds, 3 * rounds})
	})
}

func TestAChannelTellsOfNothingFromWhileItWasOff(t *testing.T) {
	inWorld(t, func(w *world) {
		w.publish("before")
		n := w.start()
		n.close()
		w.publish("between")
		n = w.start()
		Pass(time.Minute)
		Equal(w.t, w.told(), []string{"between/1"})

		n.close()
		w.startWith(0).close()
		w.publish("off")
		n = w.start()
		w.publish("on")
		Pass(time.Minute)
		Equal(w.t, w.told(), []string{"on/1"})

		// One node without the channel changes nothing while another goes on sending.
		w.startWith(0)
		w.publish("beside")
		Pass(time.Minute)
		n.close()
		w.publish("after")
		w.start()
		Pass(time.Minute)
		Equal(w.t, w.told(), []string{"beside/1", "after/1"})
	})
}
