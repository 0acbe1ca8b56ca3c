package messages

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/commands/spawn"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Relay delivers the message of a send node that still waits, and lets it go on. It does so even if a receiver
// refuses, but has the refusal parked first.
func (h Handler) Relay(
	ctx context.Context, id string, sent *events.MessageSent, park func(reason string) error,
) error {
	sender, err := h.Store.Instances.State(ctx, h.Caller, id)
	if err != nil || !sender.Exists() || !waitsFor(sender, sent) {
		return err
	}
	s, err := h.sendingOf(ctx, sender, sent)
	if err != nil {
		return err
	}
	if err := s.relay(ctx, sender); err != nil {
		return err
	}
	if s.refusal != nil {
		if _, err := s.remember(ctx, s.to); err != nil {
			return err
		}
		if err := park(s.refusal.Error()); err != nil {
			return err
		}
	}
	return h.Executor.ExecuteIfExists(ctx, id, instance.ConfirmDelivery{Visit: sent.Visit})
}

// RelayAgain retries a parked message, for those whom it was for and who have not heard it. If an admin vouches for
// it, it may change what people entered.
func (h Handler) RelayAgain(ctx context.Context, id string, sent *events.MessageSent, vouched bool) error {
	sender, err := h.Store.Instances.State(ctx, h.Caller, id)
	if err != nil || !sender.Exists() || sender.Phase == api.StatusCancelled {
		return err
	}
	s, err := h.sendingOf(ctx, sender, sent)
	if err != nil {
		return err
	}
	s.remembered = true
	if vouched {
		s.guardedFrom = ""
	}
	if err := s.relay(ctx, sender); err != nil {
		return err
	}
	if err := h.Executor.ExecuteIfExists(ctx, id, instance.ConfirmDelivery{Visit: sent.Visit}); err != nil {
		return err
	}
	return s.refusal
}

func waitsFor(sender *instance.State, sent *events.MessageSent) bool {
	visit := sender.Visit(sent.Visit)
	return visit != nil && visit.Delivery != nil
}

func (h Handler) sendingOf(ctx context.Context, sender *instance.State, sent *events.MessageSent) (*sending, error) {
	s := &sending{
		Handler: h, starter: sender.Starter, idempotency: repository.Idempotency{Key: spawn.SendKey(sender.ID, sent.Visit)},
		Message: api.Message{Name: sent.Name, BusinessKey: sent.BusinessKey, Variables: sent.Variables},
	}
	trusted, err := h.publisherMaySend(ctx, sender)
	if !trusted {
		s.guardedFrom = sender.RootID()
	}
	return s, err
}

// relay sends within the budget of the sender's request.
func (s *sending) relay(ctx context.Context, sender *instance.State) error {
	if err := s.Budget.Spend(ctx, s.Store, s.Caller, sender); err != nil {
		return err
	}
	if err := s.send(ctx); err != nil {
		return err
	}
	// A message that starts several definitions counts once for each. It has gone out, so only later ones are refused.
	for range len(s.started) - 1 {
		_ = s.Budget.Spend(ctx, s.Store, s.Caller, sender)
	}
	return nil
}

// publisherMaySend reports whether the person who published an instance's version may send messages themselves, or
// might when they published it.
func (h Handler) publisherMaySend(ctx context.Context, sender *instance.State) (bool, error) {
	of, err := h.Store.Definitions.State(ctx, h.Caller, sender.DefinitionID)
	if err != nil {
		return false, err
	}
	version := of.Numbered(sender.Version)
	if version == nil || version.Publisher.ID == instance.RootActor {
		return version != nil, nil
	}
	now, err := h.Store.Users.State(ctx, h.Caller, version.Publisher.ID)
	if err != nil || maySend(now) {
		return err == nil, err
	}
	isLater := func(e *events.Event) bool { return e.At.After(version.Publisher.At) }
	then, err := h.Store.Users.ReadUntil(ctx, h.Caller, version.Publisher.ID, isLater)
	return err == nil && maySend(then.State), err
}

func maySend(user *directory.User) bool {
	roles := user.Rights()
	return slices.Contains(roles, api.RoleAdmin) || slices.Contains(roles, api.RoleWorker)
}
