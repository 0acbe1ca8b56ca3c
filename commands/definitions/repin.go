package definitions

import (
	"context"
	"errors"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/queries/validation"
)

// repin raises one consumer's pins, and adds it to them if the cascade goes on through it. It gives nil for a
// consumer that had nothing to raise.
func (c *cascade) repin(ctx context.Context, id string, pins map[string]int) (*api.Affected, error) {
	done, err := c.executeAlone(ctx, id, func(state *definition.State, now time.Time) ([]events.Fact, error) {
		if _, obeyed := state.Obeyed(c.cause); obeyed || state.Latest() == nil {
			return nil, nil
		}
		return c.decideRepin(ctx, state, pins, now)
	})
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code == api.InvalidDefinition {
		latest := done.State.Latest()
		isPublished := latest == done.State.Published()
		return &api.Affected{
			DefinitionID: id, Version: latest.Number, IsPublished: isPublished, Problems: refusal.Problems,
		}, nil
	}
	if err != nil {
		return nil, err
	}
	affected, obeyed := done.State.Obeyed(c.cause)
	if !obeyed {
		return nil, nil
	}
	if !affected.IsPublished {
		return &affected, nil
	}
	spreads, err := c.spreadsThrough(ctx, done.State.Numbered(affected.Version))
	if spreads {
		pins[id] = affected.Version
	}
	return &affected, err
}

func (c *cascade) decideRepin(
	ctx context.Context, state *definition.State, pins map[string]int, now time.Time,
) ([]events.Fact, error) {
	latest := state.Latest()
	before, err := c.Checker.ModelOf(ctx, latest)
	if err != nil {
		return nil, err
	}
	after := definition.Repinned(before,
		func(call events.Release) int { return max(call.Version, pins[call.DefinitionID]) })
	if after == before {
		return nil, nil
	}
	repinned := saving{
		Draft: validation.Draft{Model: after, Format: "json"}, publish: latest == state.Published(), cause: &c.cause,
	}
	if !repinned.publish {
		if err := c.checkNoNewErrors(ctx, before, after); err != nil {
			return nil, err
		}
		repinned.Notes, err = c.errorsOfFile(ctx, latest)
		if err != nil {
			return nil, err
		}
	}
	return c.decideSave(ctx, state, repinned, now)
}

// checkNoNewErrors lets a draft keep the problems that it has; only new ones stop it from being re-pinned.
func (c *cascade) checkNoNewErrors(ctx context.Context, before, after *model.Model) error {
	had, err := c.Checker.ReferenceProblems(ctx, before)
	if err != nil {
		return err
	}
	has, err := c.Checker.ReferenceProblems(ctx, after)
	if err != nil {
		return err
	}
	if len(validation.ErrorsAmong(has)) > len(validation.ErrorsAmong(had)) {
		return c.Checker.Check(ctx, after, events.Notes{})
	}
	return nil
}

// errorsOfFile are those that a version's file showed, for a copy of it that has no file and so no line numbers.
func (c *cascade) errorsOfFile(ctx context.Context, version *definition.Version) (events.Notes, error) {
	notes, err := c.Checker.NotesOf(ctx, version)
	kept := validation.ErrorsAmong(notes.Problems)
	for i := range kept {
		kept[i].Line, kept[i].Trace = 0, nil
	}
	return events.Notes{Problems: kept}, err
}
