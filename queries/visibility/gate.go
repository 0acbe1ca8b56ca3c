// Package visibility decides who sees what of an instance. Every answer about one, to a query or to a command, is
// made by a [View], and only [Gate.Open] gives a View. The linter keeps other packages from presenting an instance.
package visibility

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Gate is one caller's way to instances.
type Gate struct {
	Caller *access.Caller
	Store  *repository.Store
	Views  *readmodels.ReadModels
}

// Snapshot is an instance as of one revision.
type Snapshot = repository.Snapshot[*instance.State]

// Open gives an instance as the caller may see it, which may be not at all.
func (g Gate) Open(ctx context.Context, found *Snapshot) (View, error) {
	if !found.State.Exists() {
		return View{}, instance.NotFound(found.State.ID)
	}
	compiled, err := g.Store.Graph(ctx, g.Caller.Tenant, found.State.Model)
	if err != nil {
		return View{}, err
	}
	view := View{gate: g, found: found, graph: compiled, readable: g.Caller.MayRead(found.State)}
	if !view.readable {
		view.readable, err = g.IsViewer(ctx, found.State.DefinitionID)
	}
	return view, err
}

// IsViewer reports whether a definition names the caller among those who read all its instances.
func (g Gate) IsViewer(ctx context.Context, definitionID string) (bool, error) {
	of, err := g.Store.Definitions.Recall(ctx, g.Caller, definitionID)
	return err == nil && g.Caller.IsNamed(of.Access.Viewers), err
}

// OpenToActor is Open for a caller whose command the instance has just accepted. They may see what it led to, even
// if it was their last right there, as when they let go of an item.
func (g Gate) OpenToActor(ctx context.Context, found *Snapshot) (View, error) {
	view, err := g.Open(ctx, found)
	view.readable = err == nil
	return view, err
}

// JobReceipt is all that a worker learns of an instance after reporting on a job.
func (g Gate) JobReceipt(found *Snapshot) api.JobReceipt {
	return api.JobReceipt{InstanceID: found.State.ID, Status: found.State.Status()}
}

// Find opens an instance by its id, for a caller who may not be able to read it, but may have an item in it.
func (g Gate) Find(ctx context.Context, id string) (View, error) {
	found, err := g.Store.Instances.Read(ctx, g.Caller, id)
	if err != nil {
		return View{}, err
	}
	return g.Open(ctx, found)
}

// Read opens an instance by its id. One that the caller may not read is not found.
func (g Gate) Read(ctx context.Context, id string) (View, error) {
	if err := g.Caller.Require(api.RoleUser, "read instances"); err != nil {
		return View{}, err
	}
	view, err := g.Find(ctx, id)
	if err != nil {
		return View{}, err
	}
	if !view.readable {
		return View{}, instance.NotFound(id)
	}
	return view, nil
}
