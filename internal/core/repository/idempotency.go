package repository

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/input"
)

// Idempotency makes a command safe to repeat: the same actor's repeat, with the same key and digest, writes nothing.
// The zero Idempotency is that of a command with no key.
type Idempotency struct{ Key, Digest string }

// IdempotencyOf reads the key that a context carries.
func IdempotencyOf(ctx context.Context, asked request.Request) (Idempotency, error) {
	key := api.IdempotencyKey(ctx)
	if key == "" {
		return Idempotency{}, nil
	}
	if err := input.CheckName("the idempotency key", key); err != nil {
		return Idempotency{}, err
	}
	digest, err := request.Digest(asked)
	return Idempotency{key, digest}, err
}

// storedKey is what the log keeps of a key. The engine's own keys, which have no digest, stay readable. A caller's
// may hold anything, and an envelope is never erased.
func (i Idempotency) storedKey(actor string) string {
	if i.Digest == "" {
		return i.Key
	}
	return instance.DerivedID(instance.ByKey, actor, i.Key)
}

// receipt remembers a command that came with an idempotency key, as its event has it.
type receipt struct {
	actor, key, request string
	salt                events.Salt
	first, erased       bool
}

// Repeats finds out whether an actor has sent a command before. It refuses a key that was used for another request,
// unless that has been erased.
func (s *Snapshot[S]) Repeats(actor string, command Idempotency) (repeats, wasFirst bool, err error) {
	if command.Key == "" || len(s.receipts) == 0 {
		return false, false, nil
	}
	storedKey := command.storedKey(actor)
	for _, known := range s.receipts {
		key, salted := command.Key, events.HasSaltedRequest(known.request)
		if salted {
			key = storedKey
		}
		if known.key != key || known.actor != actor {
			continue
		}
		asked := command.Digest
		if salted {
			asked = events.SaltRequest(known.salt, asked)
		}
		if known.request != asked && !known.erased {
			return false, false, api.InvalidRequest.Errorf(
				"the idempotency key %q was used for another request; use a new key for each", command.Key)
		}
		return true, known.first, nil
	}
	return false, false, nil
}
