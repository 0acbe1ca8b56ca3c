package feed

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// subscribe delivers the events at odd positions.
func (b *bench) subscribe(window, backlog int) (messages chan *message.Message, stop func()) {
	subscription := b.feed.Subscribe(Terms{
		Progress: NewProgress(Subscriber, "odd", 0), Window: window, Backlog: backlog,
		Wants: func(_ context.Context, e *events.Event) bool { return e.Position%2 == 1 },
	})
	messages = make(chan *message.Message)
	return messages, b.run(func(ctx context.Context) { subscription.Run(ctx, messages) })
}

// waiting takes all the messages that can come without an ack, by position.
func waiting(messages chan *message.Message) map[string]*message.Message {
	taken := map[string]*message.Message{}
	for {
		select {
		case msg := <-messages:
			taken[msg.Metadata.Get("position")] = msg
		case <-time.After(time.Minute):
			return taken
		}
	}
}

func wantPositions(t *testing.T, taken map[string]*message.Message, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(taken)); !slices.Equal(got, want) {
		t.Fatalf("got the events at %v, want %v", got, want)
	}
}

func TestASubscriptionGoesOnBeforeItsOldestUnacknowledgedMessage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		b.append("t", 9)
		messages, stop := b.subscribe(3, 0)
		first := waiting(messages)
		wantPositions(t, first, "1", "3", "5")

		first["1"].Ack()
		first["3"].Nack()
		first["5"].Ack()
		second := waiting(messages)
		wantPositions(t, second, "3", "7", "9")
		second["7"].Ack()
		stop()

		messages, _ = b.subscribe(10, 0)
		wantPositions(t, waiting(messages), "3", "5", "7", "9")
	})
}

func TestATenantWithAFullWindowHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t)
		b.append("busy", 6)
		b.append("calm", 2)
		messages, stop := b.subscribe(2, 1)
		first := waiting(messages)
		wantPositions(t, first, "1", "3", "7")

		first["7"].Ack()
		first["1"].Ack()
		wantPositions(t, waiting(messages), "5")
		b.append("busy", 4)
		wantPositions(t, waiting(messages))
		if b.feed.Followers()[0].Lag() == 0 {
			t.Error("with its backlog full too, the subscription shows no lag")
		}
		stop()

		messages, _ = b.subscribe(10, 0)
		wantPositions(t, waiting(messages), "11", "3", "5", "7", "9")
	})
}

func TestAMessageCarriesItsEventWithoutSecrets(t *testing.T) {
	batch, err := events.Chain("t/user/ana", events.Tail{}, events.Stamp{Actor: "ada"},
		[]events.Fact{&events.PasswordSet{Hash: "hush"}})
	if err != nil {
		t.Fatal(err)
	}
	msg, err := NewMessage(&batch[0])
	if err != nil {
		t.Fatal(err)
	}
	var event api.Event
	if err := json.Unmarshal(msg.Payload, &event); err != nil {
		t.Fatal(err)
	}
	if msg.UUID != batch[0].ID.String() || event.Actor != "ada" || event.Type != "PasswordSet" ||
		string(event.Data) != "{}" {
		t.Errorf("message %s has the payload %s", msg.UUID, msg.Payload)
	}
}
