package commands

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/flowledger/flowledger/api"
)

// farBehind is the lag at which a node stops calling itself ready.
const farBehind = 10 * time.Second

// Ready says why the node cannot serve, or gives nil.
func (e *Engine) Ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_, err := e.Log.Head(ctx)
	if err == nil {
		err = e.Feed.Failure()
	}
	if err != nil {
		return api.Unavailable.Errorf("the log cannot be reached: %v", err)
	}
	if _, _, err := e.Views.Get(ctx, "work", nil); err != nil {
		return api.Unavailable.Errorf("the read models cannot be reached: %v", err)
	}
	for _, projector := range e.ReadModels.Followers() {
		if p := projector.Progress(); p.Failure() != nil {
			return api.Unavailable.Errorf("the read model %q is stuck: %v", p.Name, p.Failure())
		} else if !p.CaughtUp() || p.Lag() > farBehind {
			return api.Unavailable.Errorf("the read model %q is catching up with the log, and is at %.0f%%", p.Name,
				100*e.Feed.Report(p).Progress)
		}
	}
	return nil
}

// Health says how far each follower of the log is.
func (e *Engine) Health() (health api.Health) {
	for _, follower := range e.Followers {
		health.Followers = append(health.Followers, e.Feed.Report(follower.Progress()))
	}
	if at, running := e.ReadModels.Rebuilding(); running {
		health.Followers = append(health.Followers,
			api.Follower{Name: "rebuild", Kind: "rebuild", Progress: float64(at) / float64(max(at, e.Feed.Head(), 1))})
	}
	return health
}

// Health is the node's. Errors may name another tenant's streams, so only the root sees them.
func (s *Session) Health(context.Context) (api.Health, error) {
	if err := s.require(api.RoleAdmin, "read the node's health"); err != nil {
		return api.Health{}, err
	}
	health := s.engine.Health()
	for i := range health.Followers {
		if follower := &health.Followers[i]; follower.Error != "" && !s.root {
			follower.Error = "stuck; the server's log says why"
		}
	}
	return health, nil
}

// Rebuild makes the read models anew.
func (s *Session) Rebuild(ctx context.Context) (api.RebuildReport, error) {
	if err := s.requireRoot("rebuild the read models"); err != nil {
		return api.RebuildReport{}, err
	}
	if err := s.engine.Feed.Await(ctx, s.engine.Seen()); err != nil {
		return api.RebuildReport{}, err
	}
	count, err := s.engine.ReadModels.Rebuild(ctx, s.engine.Feed)
	return api.RebuildReport{Events: count}, err
}

// Seal is a digest of the whole log so far.
func (s *Session) Seal(ctx context.Context) (json.RawMessage, error) {
	if err := s.requireRoot("seal the log"); err != nil {
		return nil, err
	}
	return s.engine.Seal(ctx, s.engine.Log)
}

// Verify checks the whole log.
func (s *Session) Verify(ctx context.Context, seal json.RawMessage) (api.Verdict, error) {
	if err := s.requireRoot("verify the log"); err != nil {
		return api.Verdict{}, err
	}
	return s.engine.Verify(ctx, s.engine.Log, seal)
}

// Backup writes the whole log.
func (s *Session) Backup(ctx context.Context, to io.Writer) error {
	if err := s.requireRoot("back up the log"); err != nil {
		return err
	}
	return s.engine.Backup(ctx, s.engine.Log, to)
}
