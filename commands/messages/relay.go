package messages

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/spawn"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Relay delivers the message of a send node that still waits, and lets it go on. It does so even if a receiver
// refuses, and then gives the refusal. With again, it also delivers for a node that has gone on since: those who have
// heard the message remember that.
func (h Handler) Relay(ctx context.Context, id string, sent *events.MessageSent, again bool) error {
	sender, err := h.Store.Instances.State(ctx, h.Caller, id)
	if err != nil {
		return err
	}
	visit := sender.Visit(sent.Visit)
	waits := visit != nil && visit.Delivery != nil
	withdrawn := !sender.Exists() || sender.Phase == api.StatusCancelled
	if withdrawn || !waits && !again {
		return nil
	}
	if err := h.Budget.Spend(ctx, h.Store, h.Caller, sender); err != nil {
		return err
	}
	s := &sending{
		Handler: h, starter: sender.Starter, idempotency: repository.Idempotency{Key: spawn.SendKey(id, sent.Visit)},
		Message: api.Message{Name: sent.Name, BusinessKey: sent.BusinessKey, Variables: sent.Variables},
	}
	trusted, err := h.publisherMaySend(ctx, sender)
	if err != nil {
		return err
	}
	if !trusted {
		s.guardedFrom = sender.RootID()
	}
	if err := s.send(ctx); err != nil {
		return err
	}
	// A message that starts several definitions counts once for each. It has gone out, so only later ones are refused.
	for range len(s.started) - 1 {
		_ = h.Budget.Spend(ctx, h.Store, h.Caller, sender)
	}
	if err := h.Executor.ExecuteIfExists(ctx, id, instance.ConfirmDelivery{Visit: sent.Visit}); err != nil {
		return err
	}
	return s.refusal
}

// publisherMaySend reports whether the person who published an instance's version may send messages themselves.
func (h Handler) publisherMaySend(ctx context.Context, sender *instance.State) (bool, error) {
	of, err := h.Store.Definitions.State(ctx, h.Caller, sender.DefinitionID)
	if err != nil {
		return false, err
	}
	version := of.Numbered(sender.Version)
	if version == nil {
		return false, nil
	}
	if version.PublishedBy == instance.RootActor {
		return true, nil
	}
	publisher, err := h.Store.Users.State(ctx, h.Caller, version.PublishedBy)
	if err != nil {
		return false, err
	}
	roles := publisher.Rights()
	return slices.Contains(roles, api.RoleAdmin) || slices.Contains(roles, api.RoleWorker), nil
}
