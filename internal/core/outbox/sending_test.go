package outbox_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/outbox"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func TestADeliveryIsTriedEverMoreSlowlyForADay(t *testing.T) {
	inWorld(t, func(w *world) {
		n, began := w.startWith(time.Hour), time.Now()
		w.fails(errDown)
		w.publish("a")
		Pass(25 * time.Hour)
		attempts, least := w.take(), time.Second
		for i, a := range attempts[1 : len(attempts)-1] {
			if pause := a.at.Sub(attempts[i].at); pause < least || pause > least*6/5 || a.ID != attempts[0].ID {
				w.t.Fatalf("attempt %d is %s after %v, want %v", i+2, a.ID, pause, least)
			}
			least = min(2*least, time.Hour)
		}
		Equal(w.t, attempts[len(attempts)-1].at.Sub(began), 24*time.Hour)
		failed := n.list(api.DeliveryFailed)[0]
		Equal(w.t, []any{failed.Attempts, failed.LastError}, []any{len(attempts), errDown.Error()})

		// A retry has a day of its own, and shows at once.
		n.retry(failed.ID)
		Equal(w.t, n.list("")[0].Status, api.DeliveryPending)
		Pass(time.Hour)
		w.fails(nil)
		Pass(time.Hour)
		Equal(w.t, Pluck(n.list(""), func(d api.NoticeDelivery) string { return d.ID + " " + string(d.Status) }),
			[]string{failed.ID + " delivered"})
	})
}

func TestWhatFailsHoldsUpOnlyItsOwnLine(t *testing.T) {
	inWorld(t, func(w *world) {
		w.recipients = []string{"bounces", "busy", "gone", "well"}
		n := w.start()
		w.answers(func(_ context.Context, m outbox.Message) error {
			if m.Notice.Data.DefinitionID == "b" {
				return nil
			}
			return map[string]error{"bounces": outbox.Permanent(errDown), "busy": errDown, "gone": outbox.ErrNeedless}[m.To]
		})
		w.publish("a", "a", "b")
		Pass(900 * time.Millisecond)
		attempts := func(status api.DeliveryStatus) []string {
			return Pluck(n.list(status), func(d api.NoticeDelivery) string {
				return d.DefinitionID + " " + d.To + " " + string(rune('0'+d.Attempts))
			})
		}
		Equal(w.t, attempts(api.DeliveryFailed), []string{"a bounces 1", "a bounces 1"})
		Equal(w.t, attempts(api.DeliveryPending), []string{"a busy 0", "a busy 1"})
		Equal(w.t, attempts(api.DeliveryDelivered),
			[]string{"b well 1", "b gone 1", "b busy 1", "b bounces 1", "a well 1", "a well 1"})
		w.take()
		w.fails(nil)
		Pass(time.Second)
		Equal(w.t, w.told(), []string{"a/1", "a/2"})
	})
}

func TestADeadReceiversBacklogStaysInTheLog(t *testing.T) {
	inWorld(t, func(w *world) {
		n, ids := w.start(), numbered(1150)
		w.fails(errDown)
		w.publish(ids...)
		w.publish("d0", "d1149")
		Pass(time.Second / 2)
		n.close()
		n = w.start()
		Equal(w.t, n.total(), api.DeliveryTotal{Pending: 1000, More: true, LastError: errDown.Error()})
		Equal(w.t, len(w.take()), 1000)

		w.fails(nil)
		Pass(time.Minute)
		told := w.told()
		Equal(w.t, len(told), 1152)
		Equal(w.t, len(slices.Compact(slices.Sorted(slices.Values(told)))), 1152)
		if slices.Index(told, "d0/2") < slices.Index(told, "d0/1") {
			w.t.Error("a notice has passed an earlier one")
		}
		// The oldest page has been written over.
		Equal(w.t, []int{n.total().Pending, len(n.list(api.DeliveryDelivered))}, []int{0, 1052})
	})
}

func TestAFailedDeliveryIsRetriedFromAnyPageAndAnyNode(t *testing.T) {
	inWorld(t, func(w *world) {
		first, second := w.start(), w.start()
		w.fails(outbox.Permanent(errDown))
		w.publish(numbered(250)...)
		Pass(time.Minute)
		w.take()
		w.fails(nil)
		failed := first.list(api.DeliveryFailed)
		first.retry(failed[249].ID)
		second.retry(failed[0].ID)
		Pass(time.Minute)
		Equal(w.t, slices.Sorted(slices.Values(w.told())), []string{"d0/1", "d249/1"})
		Equal(w.t, []int{second.total().Failed, len(second.list(api.DeliveryFailed)), len(second.list(""))},
			[]int{248, 248, 250})
	})
}
