// Package readmodels lists the read models, and gives each caller a view of them that holds what the caller has seen.
package readmodels

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/catalog"
	"github.com/flowledger/flowledger/projections/connections"
	"github.com/flowledger/flowledger/projections/index"
	"github.com/flowledger/flowledger/projections/journal"
	"github.com/flowledger/flowledger/projections/keeping"
	"github.com/flowledger/flowledger/projections/organisation"
	"github.com/flowledger/flowledger/projections/parked"
	"github.com/flowledger/flowledger/projections/people"
	"github.com/flowledger/flowledger/projections/uploads"
	"github.com/flowledger/flowledger/projections/work"
)

var all = []projections.Projection{
	catalog.Projection, people.Projection, work.Projection, journal.Projection, parked.Projection,
	organisation.Projection, connections.Projection, uploads.Projection, keeping.Projection,
}

// Catalog reads definitions and packages.
func (t Tenant) Catalog() catalog.View { return catalog.View{Source: t.source(catalog.Projection)} }

// People reads users and tokens.
func (t Tenant) People() people.View { return people.View{Source: t.source(people.Projection)} }

// Index reads lists, totals and reports, as a caller may see them.
func (t Tenant) Index(caller instance.Caller) index.View {
	return index.View{Source: t.source(index.Projection), Store: t.models.index, Caller: caller}
}

// Work reads unfinished instances, and what they wait for.
func (t Tenant) Work() work.View { return work.View{Source: t.source(work.Projection)} }

// Journal finds events.
func (t Tenant) Journal() journal.View { return journal.View{Source: t.source(journal.Projection)} }

// Parked reads parked work.
func (t Tenant) Parked() parked.View { return parked.View{Source: t.source(parked.Projection)} }

// Organisation lists delegations, calendars and decision tables.
func (t Tenant) Organisation() organisation.View {
	return organisation.View{Source: t.source(organisation.Projection)}
}

// Connections lists connections and their recent calls.
func (t Tenant) Connections() connections.View {
	return connections.View{Source: t.source(connections.Projection)}
}

// Uploads reads when uploads expire.
func (t Tenant) Uploads() uploads.View { return uploads.View{Source: t.source(uploads.Projection)} }

// Keeping lists legal holds and retentions.
func (t Tenant) Keeping() keeping.View { return keeping.View{Source: t.source(keeping.Projection)} }

// ReadModels are all of one node's.
type ReadModels struct {
	// Projectors do nothing until a router runs them.
	Projectors []*projections.Projector
	// Essential are those among them without which the engine cannot move: all but the index.
	Essential []*projections.Projector
	Rebuilder projections.Rebuilder

	store  *repository.Store
	views  projections.Views
	index  index.Store
	byName map[string]*projections.Projector
}

// Stores are where the read models are kept. Shared means that other nodes use one too.
type Stores struct {
	Views                    projections.Views
	Index                    index.Store
	SharedViews, SharedIndex bool
}

// New makes the read models.
func New(store *repository.Store, in Stores) *ReadModels {
	m := &ReadModels{store: store, views: in.Views, index: in.Index, byName: map[string]*projections.Projector{}}
	config := projections.Config{
		Log: store.Log, Views: in.Views, Shared: in.SharedViews, Graphs: store.Graph, Logger: store.Logger,
	}
	add := func(projection projections.Projection) {
		projector := projections.NewProjector(projection, config)
		m.Projectors, m.byName[projection.Name] = append(m.Projectors, projector), projector
	}
	for _, projection := range all {
		add(projection)
	}
	m.Essential = m.Projectors
	config.Storage, config.Shared = index.Storage{Store: in.Index, Log: store}, in.SharedIndex
	add(index.Projection)
	return m
}

// Tenant is one tenant's read models. Each answers once it has reached a position.
type Tenant struct {
	models   *ReadModels
	name     string
	position events.Position
}

func (t Tenant) source(projection projections.Projection) projections.Source {
	return projections.Source{Projector: t.models.byName[projection.Name], Tenant: t.name, Position: t.position}
}

// At gives read models that hold the log up to a position.
func (m *ReadModels) At(tenant string, position events.Position) Tenant {
	return Tenant{m, tenant, position}
}

// For gives read models that hold what this node has written and what the caller has seen.
func (m *ReadModels) For(caller *access.Caller) Tenant {
	caller.Seen.Raise(m.store.Seen())
	return m.At(caller.Tenant, caller.Seen.Get())
}

// Current gives read models that hold what any node has acknowledged, for a command that decides by them.
func (m *ReadModels) Current(ctx context.Context, caller *access.Caller) (Tenant, error) {
	if m.store.SharedLog {
		head, err := m.store.Head(ctx)
		if err != nil {
			return Tenant{}, err
		}
		caller.Seen.Raise(head)
	}
	return m.For(caller), nil
}

// Reachable says why the store of the read models does not answer, or gives nil.
func (m *ReadModels) Reachable(ctx context.Context) error {
	if _, _, err := m.views.Get(ctx, work.Projection.Space(), nil); err != nil {
		return api.Unavailable.Errorf("the read models cannot be reached: %v", err)
	}
	return nil
}

// ApplyBackPressure holds new work back while the read models fall behind, and fails if they stay behind. Views that
// are away or being made anew hold nothing back.
func (m *ReadModels) ApplyBackPressure(ctx context.Context) error {
	const tolerated = time.Second
	for _, name := range [...]string{work.Projection.Name, index.Projection.Name} {
		progress := m.byName[name].Progress()
		if progress.Lag() <= tolerated {
			continue
		}
		ctx, cancel := context.WithTimeout(ctx, projections.Patience)
		err := progress.AwaitLagBelow(ctx, tolerated)
		cancel()
		// The index only slows work down. It never refuses any.
		if err != nil && name != index.Projection.Name {
			return err
		}
	}
	return nil
}
