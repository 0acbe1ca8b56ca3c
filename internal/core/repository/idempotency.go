package repository

import (
	"context"

	"github.com/flowledger/flowledger/api"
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

// Repeats finds out whether an actor has sent a command before. It refuses a key that was used for another request.
func (s *Snapshot[S]) Repeats(actor string, command Idempotency) (repeats, wasFirst bool, err error) {
	if command.Key == "" {
		return false, false, nil
	}
	for _, known := range s.receipts {
		if known.Key != command.Key || known.actor != actor {
			continue
		}
		if known.Digest != command.Digest {
			return false, false, api.InvalidRequest.Errorf(
				"the idempotency key %q was used for another request; use a new key for each", command.Key)
		}
		return true, known.first, nil
	}
	return false, false, nil
}
