package projections

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/feed"
)

// Config is what the read models are made from.
type Config struct {
	Log   events.Log
	Views Views
	// External means that the views can change behind this node's back, so that it checks on them while idle.
	External bool
	Graphs   Graphs
	Logger   *slog.Logger
}

// Graphs gives a stored model, compiled.
type Graphs func(ctx context.Context, tenant string, id events.ContentID) (*graph.Graph, error)

// ReadModels are all the projectors.
type ReadModels struct {
	Config
	catalog, people, work, journal *Projector

	rebuilding sync.Mutex
	rebuilt    rebuildProgress
}

// New makes the read models. They do nothing until a router runs their projectors.
func New(config Config) *ReadModels {
	return &ReadModels{
		Config:  config,
		catalog: newProjector(catalogProjection(config.Graphs), config),
		people:  newProjector(peopleProjection, config),
		work:    newProjector(workProjection, config),
		journal: newProjector(journalProjection, config),
	}
}

func (m *ReadModels) projectors() []*Projector {
	return []*Projector{m.catalog, m.people, m.work, m.journal}
}

// Followers are the projectors, for a router.
func (m *ReadModels) Followers() (followers []feed.Follower) {
	for _, projector := range m.projectors() {
		followers = append(followers, projector)
	}
	return followers
}

// AwaitRoom holds new work back while the read models fall behind. Views that are away or being made anew hold
// nothing back.
func (m *ReadModels) AwaitRoom(ctx context.Context) error {
	const tolerated = time.Second
	if m.work.progress.Lag() <= tolerated {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return m.work.progress.AwaitRelief(ctx, tolerated)
}

// Tenant answers one tenant's queries, once the read model concerned has reached a position.
type Tenant struct {
	*ReadModels
	name string
	at   events.Position
}

// Of gives a tenant's queries.
func (m *ReadModels) Of(tenant string, at events.Position) Tenant { return Tenant{m, tenant, at} }
