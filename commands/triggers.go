package commands

import (
	"context"
	"errors"
	"slices"
	"sort"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
)

// FireTick starts the one instance of a timed trigger's due time. Its id comes from the trigger and the time, not
// the version.
func (e *Engine) FireTick(ctx context.Context, tick projections.Tick) error {
	id := instance.DerivedID(instance.ByTick, tick.DefinitionID, projections.TriggerKey(tick.Trigger.Trigger),
		strconv.FormatInt(tick.Due.UnixMicro(), 10))
	origin := events.Origin{DefinitionID: tick.DefinitionID, Starter: instance.SystemActor}
	_, err := e.System(tick.Tenant, "").startTriggered(ctx, change[*instance.State]{id: id}, origin,
		func(trigger model.Trigger) bool { return trigger == tick.Trigger.Trigger }, tick.Due)
	return except(err, api.AlreadyExists)
}

// trigger starts an instance of a definition that a message triggers.
func (p *post) trigger(ctx context.Context, definitionID string) error {
	switch {
	case p.started[definitionID] != "":
		return nil
	case p.BusinessKey != "":
		return p.triggerWithKey(ctx, definitionID)
	case p.once.key != "":
		return p.start(ctx, definitionID, instance.DerivedID(instance.ByKey, p.caller.ID, p.once.key, definitionID))
	}
	return p.start(ctx, definitionID, newID())
}

// triggerWithKey numbers the instances that a business key starts. Two nodes that
// find no instance for it therefore try the same id, and the loser delivers to it.
func (p *post) triggerWithKey(ctx context.Context, definitionID string) error {
	idAt := func(n int) string {
		return instance.DerivedID(instance.ByKey, "business", definitionID, p.BusinessKey, strconv.Itoa(n))
	}
	n, err := p.firstUnused(ctx, idAt)
	for ; err == nil; n++ {
		if before := len(p.delivered); n > 0 {
			err = except(p.deliver(ctx, idAt(n-1)), api.NotFound, api.WrongState)
			if err != nil || len(p.delivered) > before || p.started[definitionID] != "" {
				break
			}
		}
		if err := p.start(ctx, definitionID, idAt(n)); !errors.Is(err, api.AlreadyExists) {
			return err
		}
	}
	return err
}

// firstUnused finds, in few reads, how many of a series of instance ids have been taken, in their order.
func (s *Session) firstUnused(ctx context.Context, idAt func(int) string) (_ int, err error) {
	unused := func(n int) bool {
		found, failure := s.engine.Log.ReadStream(ctx, events.KindInstance.Stream(s.tenant, idAt(n)), 0, 1)
		if failure != nil {
			err = logFailure(ctx, failure)
		}
		return len(found) == 0
	}
	bound := 0
	for !unused(bound) {
		bound = 2*bound + 1
	}
	n := sort.Search(bound, unused)
	return n, err
}

func (p *post) start(ctx context.Context, definitionID, id string) error {
	origin := events.Origin{
		DefinitionID: definitionID, BusinessKey: p.BusinessKey, Starter: p.starter, Variables: p.Variables,
	}
	matches := func(trigger model.Trigger) bool { return trigger.Message == p.Name }
	started, err := p.startTriggered(ctx, change[*instance.State]{id: id, once: p.once}, origin, matches, time.Time{})
	if started {
		p.started[definitionID] = id
	}
	return err
}

// startTriggered starts an instance if the published version has a trigger that matches, whatever the views say.
func (s *Session) startTriggered(
	ctx context.Context, c change[*instance.State], origin events.Origin, matches func(model.Trigger) bool,
	due time.Time,
) (bool, error) {
	c.decide = func(state *instance.State, now time.Time) ([]events.Fact, *instance.State, error) {
		_, version, err := s.versionToStart(ctx, api.StartInstance{DefinitionID: origin.DefinitionID})
		if err != nil {
			return nil, nil, except(err, api.NotFound, api.NotPublished, api.Suspended)
		}
		g, err := s.engine.graph(ctx, s.tenant, version.Model)
		if err != nil {
			return nil, nil, err
		}
		i := slices.IndexFunc(g.Model.Triggers, matches)
		if i < 0 {
			return nil, nil, nil
		}
		origin.Trigger = &events.Trigger{Trigger: g.Model.Triggers[i], Due: due}
		return s.decideCreate(ctx, state, version, instance.Create{Origin: origin}, now)
	}
	done, err := s.engine.instances.execute(ctx, s, c)
	return err == nil && (len(done.facts) > 0 || done.repeated), err
}
