// Package health says whether a node is ready, how far its followers are, and what is parked.
package health

import (
	"context"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler answers one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	Views  *readmodels.ReadModels
}

// Health is the node's. Errors may name another tenant's streams, so only the root sees them.
func (h Handler) Health(ctx context.Context) (api.Health, error) {
	if err := h.Caller.Require(api.RoleAuditor, "read the node's health"); err != nil {
		return api.Health{}, err
	}
	var health api.Health
	head := h.Store.Feed.Head()
	for _, progress := range h.Store.Feed.Followers() {
		if progress.Tenant != "" && progress.Tenant != h.Caller.Tenant && !h.Caller.Root {
			continue
		}
		follower := api.Follower{
			Name: progress.Name, Kind: progress.Kind, Progress: share(progress.At(), head),
			LagSeconds: progress.Lag().Seconds(),
		}
		if failure := progress.Failure(); failure != nil && h.Caller.Root {
			follower.Error = failure.Error()
		} else if failure != nil {
			follower.Error = "stuck; the server's log says why"
		}
		health.Followers = append(health.Followers, follower)
	}
	if at, running := h.Views.Rebuilder.Progress(); running {
		rebuild := api.Follower{Name: "rebuild", Kind: "rebuild", Progress: share(at, max(head, 1))}
		health.Followers = append(health.Followers, rebuild)
	}
	counts, _ := CountParked(ctx, h.Views.For(h.Caller))
	for _, count := range counts {
		health.Parked += count
	}
	return health, nil
}

// share is how much of the log lies before a position.
func share(at, head events.Position) float64 {
	if at >= head {
		return 1
	}
	return float64(at) / float64(head)
}
