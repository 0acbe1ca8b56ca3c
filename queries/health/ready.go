package health

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// farBehind is the lag at which a node stops calling itself ready.
const farBehind = 10 * time.Second

// Ready says why a node cannot take work, or gives nil. It can while the index is being built, though lists wait.
func Ready(ctx context.Context, store *repository.Store, views *readmodels.ReadModels) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := store.Guard.Check(ctx); err != nil {
		return err
	}
	if _, err := store.Log.Head(ctx); err != nil {
		return api.Unavailable.Errorf("the log cannot be reached: %v", err)
	}
	if err := store.Feed.Failure(); err != nil {
		return api.Unavailable.Errorf("the log cannot be reached: %v", err)
	}
	if err := store.Log.Writable(ctx); err != nil {
		return api.Unavailable.Errorf("the log cannot be written: %v", err)
	}
	if err := views.Reachable(ctx); err != nil {
		return err
	}
	for _, projector := range views.Essential {
		p := projector.Progress()
		if failure := p.Failure(); failure != nil {
			return api.Unavailable.Errorf("the read model %q is stuck: %v", p.Name, failure)
		}
		if !p.CaughtUp() || p.Lag() > farBehind {
			return api.Unavailable.Errorf("the read model %q is catching up with the log, and is at %.0f%%",
				p.Name, 100*share(p.At(), store.Feed.Head()))
		}
	}
	return nil
}
