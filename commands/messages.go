package commands

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

// SendMessage delivers a message, or starts instances by their triggers.
func (s *Session) SendMessage(ctx context.Context, message api.Message) (_ api.Delivery, err error) {
	if err := cmp.Or(s.require(api.RoleWorker, "send messages"), checkMessage(message)); err != nil {
		return api.Delivery{}, err
	}
	message.Variables, err = values.Normalize(message.Variables)
	if err != nil {
		return api.Delivery{}, err
	}
	p := &post{Session: s, Message: message, starter: s.caller.ID}
	p.once, err = once(ctx, "message", message)
	if err == nil {
		err = p.send(ctx)
	}
	if len(p.delivered)+len(p.started) == 0 {
		err = cmp.Or(err, p.refusal)
	}
	slices.Sort(p.delivered)
	var started []string
	for _, definitionID := range slices.Sorted(maps.Keys(p.started)) {
		started = append(started, p.started[definitionID])
	}
	return api.Delivery{Delivered: append([]string{}, p.delivered...), Started: append([]string{}, started...)}, err
}

func checkMessage(message api.Message) error {
	switch {
	case message.Name == "":
		return api.InvalidRequest.Errorf("give the message a name")
	case message.InstanceID != "" && message.BusinessKey != "":
		return api.InvalidRequest.Errorf("give an instanceId or a businessKey, not both")
	}
	return cmp.Or(checkText("the name", message.Name, maxNameBytes),
		checkText("the business key", message.BusinessKey, maxNameBytes))
}

// post is one message on its way. An instance that refuses it does not keep it from the others.
type post struct {
	*Session
	api.Message
	once    idempotency
	starter string

	mu        sync.Mutex
	delivered []string
	// started holds the new instances by their definition.
	started map[string]string
	refusal error
}

func (p *post) send(ctx context.Context) error {
	p.started = map[string]string{}
	if p.InstanceID != "" {
		return p.deliver(ctx, p.InstanceID)
	}
	if p.BusinessKey != "" {
		// The second of two messages with a new key finds what the first has started.
		turn := p.tenant + "/key/" + p.BusinessKey
		if err := p.engine.turns.lock(ctx, turn); err != nil {
			return err
		}
		defer p.engine.turns.unlock(turn)
	}
	views, err := p.currentViews(ctx)
	if err != nil {
		return err
	}
	targets, err := p.targets(ctx, views)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, id := range targets {
		group.Go(func() error { return p.note(except(p.deliver(ctx, id), api.NotFound, api.WrongState)) })
	}
	if err := group.Wait(); err != nil || p.BusinessKey != "" && (len(p.delivered) > 0 || p.refusal != nil) {
		return err
	}
	return projections.Each(
		func(paging api.Paging) (api.Page[string], error) { return views.Triggered(ctx, p.Name, paging) },
		func(id string) error {
			return p.note(p.trigger(ctx, id))
		})
}

// targets are fixed before the first delivery, so that an instance which waits again does not get the message twice.
func (p *post) targets(ctx context.Context, views projections.Tenant) (ids []string, err error) {
	if p.BusinessKey == "" {
		return projections.All(
			func(paging api.Paging) (api.Page[string], error) { return views.Awaiting(ctx, p.Name, paging) },
		)
	}
	err = projections.Each(instancesOf(ctx, views, api.InstanceQuery{BusinessKey: p.BusinessKey}),
		func(found api.Instance) error {
			// One that has ended may hold the receipt for an earlier try.
			if found.EndedAt == nil || p.once.key != "" {
				ids = append(ids, found.ID)
			}
			return nil
		})
	return ids, err
}

// note keeps a refusal for the answer, and passes on a failure.
func (p *post) note(err error) error {
	if !IsRefusal(err) {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusal = err
	return nil
}

// IsRefusal reports whether an error is an answer, which trying again would not change.
func IsRefusal(err error) bool {
	return err != nil && api.CodeOf(err) != api.Internal && !errors.Is(err, api.Unavailable)
}

func (p *post) deliver(ctx context.Context, id string) error {
	done, err := p.run(ctx, id,
		instance.Deliver{Name: p.Name, Variables: p.Variables, Broadcast: p.InstanceID == "" && p.BusinessKey == ""},
		p.once)
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case err != nil:
	case done.created:
		p.started[done.state.DefinitionID] = id
	case len(done.facts) > 0 || done.repeated:
		p.delivered = append(p.delivered, id)
	}
	return err
}

// Relay delivers the message of a send node, if that still waits, and lets it go on. Each receiver remembers the
// sending that it has heard.
func (s *Session) Relay(ctx context.Context, id string, visit events.VisitID) error {
	found, err := s.engine.instances.read(ctx, s, id)
	if err != nil {
		return err
	}
	v := found.state.Visit(visit)
	if v == nil {
		return nil
	}
	if sent, waits := v.Delivery.(*events.MessageSent); waits {
		p := &post{
			Session: s, starter: found.state.Starter, once: idempotency{key: "send " + instance.PartID(id, visit)},
			Message: api.Message{Name: sent.Name, BusinessKey: sent.BusinessKey, Variables: sent.Variables},
		}
		if err := p.send(ctx); err != nil {
			return err
		} else if p.refusal != nil {
			s.engine.Logger.Warn("a sent message was refused", "tenant", s.tenant, "sender", id, "message", sent.Name,
				"error", p.refusal)
		}
	}
	return s.tell(ctx, id, instance.ConfirmDelivery{Visit: visit})
}

// tell sends a command that is harmless to repeat to an instance that may be gone.
func (s *Session) tell(ctx context.Context, id string, c instance.Command) error {
	_, err := s.run(ctx, id, c, idempotency{})
	return except(err, api.NotFound)
}
