package takeover

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// bringLineage finds each version among those that are here, in order, and publishes those that are missing.
func (t *takeover) bringLineage(ctx context.Context, of *lineage) error {
	here, draft, err := t.versionsHere(ctx, of.key)
	if err != nil {
		return err
	}
	before := here
	wasNew, hasPublished := len(here) == 0, false
	for _, version := range of.versions {
		if version.model == nil {
			continue
		}
		if i := slices.IndexFunc(here, func(v api.Version) bool { return isSame(v.Model, version.model) }); i >= 0 {
			here = here[i:]
		} else if draft != nil && !of.has(draft) && !wasNew {
			version.Obstacle = "saving it would replace a draft that someone has made here; publish or delete that first"
			continue
		} else {
			published, err := t.publish(ctx, version, wasNew && !hasPublished)
			if isRefusal(err) {
				version.Obstacle = describe(err)
				continue
			}
			if err != nil {
				return err
			}
			here, hasPublished = []api.Version{published}, true
		}
		version.Becomes, version.Graph = here[0].Version, graph.Compile(version.model)
	}
	if len(here) == 0 { // It is only a draft, for someone to mend and publish.
		if _, err := t.server.ActivateDefinition(ctx, of.key); !isRefusal(err) {
			return err
		}
		return nil
	}
	isOwn := func(v api.Version) bool { return v.IsPublished && !of.has(v.Model) }
	if own := slices.IndexFunc(before, isOwn); own >= 0 && hasPublished {
		return t.putBack(ctx, before[own])
	}
	return t.open(ctx, of, hasPublished)
}

// has reports whether one of the versions reads as a model.
func (l *lineage) has(m *model.Model) bool {
	return slices.ContainsFunc(l.versions, func(a *arrival) bool { return isSame(a.model, m) })
}

// putBack publishes again what was published here and did not come from the other engine.
func (t *takeover) putBack(ctx context.Context, own api.Version) error {
	if _, err := t.server.Revert(ctx, own.DefinitionID, own.Version); err != nil {
		return err
	}
	addFinding(&t.report.Notes, "a definition had another version published here, which new requests still get",
		own.DefinitionID)
	_, err := t.server.Publish(ctx, own.DefinitionID)
	return err
}

// publish keeps a new definition suspended until its last version is there, so that no older one starts anything,
// and no timer starts again what it has started there.
func (t *takeover) publish(ctx context.Context, version *arrival, isFirst bool) (api.Version, error) {
	draft := api.SaveDraft{File: version.file, DefinitionID: version.Key}
	if isFirst {
		if _, err := t.server.SaveDraft(ctx, draft); err != nil {
			return api.Version{}, err
		}
		if _, err := t.server.SuspendDefinition(ctx, version.Key); err != nil && !isRefusal(err) {
			return api.Version{}, err
		}
	}
	draft.Publish = true
	saved, err := t.server.SaveDraft(ctx, draft)
	if err != nil {
		return api.Version{}, err
	}
	saved[0].Model = version.model
	return saved[0], nil
}

// open lets a definition start requests if its last version did so there, and runs here. What an earlier run has
// settled stays as it is.
func (t *takeover) open(ctx context.Context, of *lineage, hasPublished bool) error {
	last := of.versions[len(of.versions)-1]
	now, err := t.server.Definition(ctx, of.key, api.Latest)
	starts := last.Graph != nil && !last.IsSuspended()
	switch {
	case err != nil:
	case hasPublished && starts && now.IsSuspended:
		_, err = t.server.ActivateDefinition(ctx, of.key)
	case hasPublished && !starts && !now.IsSuspended:
		_, err = t.server.SuspendDefinition(ctx, of.key)
		fallthrough
	case now.IsSuspended:
		addFinding(&t.report.Notes, "a definition is suspended, and starts nothing until it is activated", of.key)
	}
	return err
}

// versionsHere gives those that have been published, oldest first, with their models, and the model of any draft.
func (t *takeover) versionsHere(ctx context.Context, key string) (here []api.Version, draft *model.Model, err error) {
	latest, err := t.server.Definition(ctx, key, api.Latest)
	for number := 1; err == nil && number <= latest.Version; number++ {
		version, failure := t.server.Definition(ctx, key, api.Selector(strconv.Itoa(number)))
		if failure == nil && !version.IsDraft {
			here = append(here, version)
		} else if !errors.Is(failure, api.NotFound) {
			err = failure
		}
	}
	if errors.Is(err, api.NotFound) {
		return nil, nil, nil
	}
	if latest.IsDraft {
		draft = latest.Model
	}
	return here, draft, err
}

func isSame(a, b *model.Model) bool {
	first, _ := json.Marshal(a) // Models that were read can be written.
	second, _ := json.Marshal(b)
	return slices.Equal(first, second)
}

// describe gives the first error of a file, where the refusal lists them.
func describe(err error) string {
	if refusal, is := errors.AsType[*api.Error](err); is {
		for _, problem := range refusal.Problems {
			if problem.Severity == model.SeverityError {
				return problem.Message
			}
		}
	}
	return err.Error()
}
