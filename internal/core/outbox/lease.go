package outbox

import (
	"context"
	"errors"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// ledger is a channel's slot. Each notice up to Through is in its queue's book, or is that of a busy queue.
type ledger struct {
	// Holder is the node that has the lease, which each write renews. A channel with nothing to do has none, and so
	// costs no writes.
	Holder  string          `json:"holder,omitempty"`
	Through events.Position `json:"through"`
	Busy    []busy          `json:"busy,omitempty"`
}

// busy is a queue that has work, none of it before From.
type busy struct {
	Queue
	From events.Position
}

func ledgerSlot(channel string) string { return "outbox/" + channel }

// offSlot holds the version that the ledger had when a node last started without the channel.
func offSlot(channel string) string { return "outbox/" + channel + "/off" }

// SwitchOff is for a node that starts without a channel. Unless another node goes on sending, the channel will tell
// of nothing that happens before it is opened again.
func SwitchOff(store *repository.Store, channel string) error {
	ctx, cancel := context.WithTimeout(store.Life, closingTime)
	defer cancel()
	_, version, err := store.Log.ReadSlot(ctx, ledgerSlot(channel))
	if err != nil || version == 0 {
		return err
	}
	return writeSlot(ctx, store.Log, offSlot(channel), events.AnyVersion, version)
}

// prepare moves the ledger of a channel that was off to where this node began.
func (o *Outbox) prepare(ctx context.Context) error {
	if o.prepared {
		return nil
	}
	found, version, err := readSlot[ledger](ctx, o.store.Log, ledgerSlot(o.Name))
	if err != nil {
		return err
	}
	offAt, _, err := readSlot[int](ctx, o.store.Log, offSlot(o.Name))
	if err != nil {
		return err
	}
	if version == offAt {
		found.Through = o.began
		for i := range found.Busy {
			found.Busy[i].From = o.began
		}
		err = writeSlot(ctx, o.store.Log, ledgerSlot(o.Name), version, found)
		if err != nil && !errors.Is(err, events.ErrConflict) {
			return err
		}
	}
	o.prepared = true
	return nil
}

// awaitLease waits until there is something to do and no other node does it. A holder counts its lease from before it
// wrote, and a waiter from after it read, each by its own clock. So the holder's ends first.
func (o *Outbox) awaitLease(ctx context.Context) (*turn, error) {
	var seenVersion int
	var seenAt time.Time
	for {
		found, version, err := readSlot[ledger](ctx, o.store.Log, ledgerSlot(o.Name))
		if err != nil {
			return nil, err
		}
		if version != seenVersion {
			seenVersion, seenAt = version, time.Now()
		}
		isAnothers := o.store.SharedLog && found.Holder != "" && found.Holder != o.node
		switch {
		case len(found.Busy) == 0 && o.store.Feed.Head() <= found.Through:
			err = o.store.Feed.Await(ctx, found.Through+1)
		case o.store.Feed.Head() < found.Through:
			// A channel may not know of the busy queues' receivers yet.
			err = o.store.Feed.Await(ctx, found.Through)
		case isAnothers && time.Since(seenAt) < o.Lease:
			pause(ctx, o.Lease/20)
			err = ctx.Err()
		default:
			taken := &turn{Outbox: o, version: version, found: found, queues: map[Queue]*queue{}}
			found.Holder = o.node
			err = taken.write(ctx, found)
			if err == nil {
				return taken, nil
			}
		}
		if errors.Is(err, events.ErrConflict) {
			pause(ctx, o.Lease/20)
		} else if err != nil {
			return nil, err
		}
	}
}
