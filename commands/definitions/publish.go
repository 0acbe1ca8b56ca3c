package definitions

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Publish makes the latest version the published one.
func (h Handler) Publish(ctx context.Context, id string) (api.Version, error) {
	return h.publish(ctx, id, expectation{})
}

// PublishReviewed publishes the latest version if it is still the one that the caller looked at.
func (h Handler) PublishReviewed(ctx context.Context, id, etag string) (api.Version, error) {
	return h.publish(ctx, id, expectation{etag: &etag})
}

// expectation is what the caller takes the latest version to be, as far as they have said.
type expectation struct {
	versionID string
	etag      *string
}

func (e expectation) check(state *definition.State, latest *definition.Version) error {
	if e.etag != nil && *e.etag != definition.ETag(latest.Version) {
		return api.Stale.Errorf("definition %q has changed since it was reviewed; review it again", state.ID)
	}
	if e.versionID == "" || e.versionID == latest.ID {
		return nil
	}
	if _, err := state.Identified(e.versionID); err != nil {
		return err
	}
	return api.WrongState.Errorf("only the latest version of %q, %d, can be published; revert to this one first",
		state.ID, latest.Number)
}

func (h Handler) publish(ctx context.Context, id string, expected expectation) (api.Version, error) {
	if err := h.Checker.RequireEditor(ctx, id, "publish definitions"); err != nil {
		return api.Version{}, err
	}
	done, err := h.executeAlone(ctx, id, func(state *definition.State, _ time.Time) ([]events.Fact, error) {
		latest, err := state.Select(api.Latest)
		if err != nil {
			return nil, err
		}
		if err := expected.check(state, latest); err != nil || latest == state.Published() {
			return nil, err
		}
		return h.decidePublish(ctx, state, latest)
	})
	if err != nil {
		return api.Version{}, err
	}
	return h.answerPublishing(ctx, done)
}

func (h Handler) decidePublish(
	ctx context.Context, state *definition.State, latest *definition.Version,
) ([]events.Fact, error) {
	m, err := h.Checker.ModelOf(ctx, latest)
	if err != nil {
		return nil, err
	}
	notes, err := h.Checker.NotesOf(ctx, latest)
	if err != nil {
		return nil, err
	}
	pinned, err := h.Checker.PinCalls(ctx, m)
	if err != nil {
		return nil, err
	}
	if err := h.Checker.Check(ctx, pinned, notes); err != nil {
		return nil, err
	}
	publish := definition.Publish{Model: latest.Model, Cascades: definition.Cascades(pinned)}
	if pinned != m {
		file, err := repository.ModelFile(pinned)
		if err != nil {
			return nil, err
		}
		if err := h.Store.SaveFiles(ctx, h.Caller, file); err != nil {
			return nil, err
		}
		publish.Model = file.ID()
	}
	return factsOf(state, publish)
}

// answerPublishing presents the latest version after a command, and waits for its cascade if the command began one.
func (h Handler) answerPublishing(ctx context.Context, done result) (api.Version, error) {
	shown, err := h.Checker.Present(ctx, done.State, done.State.Latest())
	if err != nil {
		return api.Version{}, err
	}
	if shown.IsPublished {
		shown.Affected = []api.Affected{}
	}
	for _, fact := range done.Facts {
		if published, ok := fact.(*events.Published); ok && published.Cascades {
			cause := events.Release{DefinitionID: done.State.ID, Version: published.Version}
			shown.Affected = h.awaitCascade(ctx, cause, done.LastID.String())
		}
	}
	return shown, nil
}
