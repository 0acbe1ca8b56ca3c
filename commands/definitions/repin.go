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
	publish := latest == state.Published()
	if !publish {
		if err := c.checkNoNewErrors(ctx, before, after); err != nil {
			return nil, err
		}
	}
	draft, err := c.repinFile(ctx, latest, pins)
	if err != nil {
		return nil, err
	}
	draft.Model = after
	return c.decideSave(ctx, state, saving{Draft: draft, publish: publish, cause: &c.cause}, now)
}

// repinFile raises the pins in a version's own file, where it has them. An imported file cannot be changed, so the new
// version then has none.
func (c *cascade) repinFile(
	ctx context.Context, version *definition.Version, pins map[string]int,
) (validation.Draft, error) {
	if version.Source == "" || version.Format != "yaml" && version.Format != "json" {
		notes, err := c.errorsOfFile(ctx, version)
		return validation.Draft{Format: "json", Notes: notes}, err
	}
	source, err := c.Store.ReadFile(ctx, c.Caller.Tenant, version.Source)
	if err != nil {
		return validation.Draft{}, err
	}
	_, written, err := c.Checker.Rules.ReadFile(api.File{Source: source, Format: version.Format})
	if err != nil {
		return validation.Draft{}, err
	}
	raised := definition.Repinned(&written[0].Model, func(call events.Release) int {
		if call.Version == 0 {
			return 0
		}
		return max(call.Version, pins[call.DefinitionID])
	})
	source, err = c.Checker.Rules.Rewrite(source, version.Format, raised)
	if err != nil {
		return validation.Draft{}, err
	}
	drafts, err := c.Checker.ReadDrafts(api.File{Source: source, Format: version.Format}, "")
	if err != nil {
		return validation.Draft{}, err
	}
	return drafts[0], nil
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
