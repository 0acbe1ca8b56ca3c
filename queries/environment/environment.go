// Package environment gives an instance's decisions what they may know beyond its state: the time, the caller, the
// directory and packages.
package environment

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Source is the world as one caller's command sees it.
type Source struct {
	Caller *access.Caller
	Store  *repository.Store
	Views  *readmodels.ReadModels
}

// Env is the environment of a decision on a model.
func (s Source) Env(ctx context.Context, g *graph.Graph, now time.Time) instance.Env {
	return instance.Env{
		Now: now, Caller: s.Caller.Caller, Graph: g, Directory: s.Directory(ctx), Uploads: lookups{s, ctx},
		KnownUsers: s.Caller.KnownUsers,
	}
}

// Directory answers questions about people for as long as a context lasts.
func (s Source) Directory(ctx context.Context) instance.Directory { return lookups{s, ctx} }

type lookups struct {
	Source
	ctx context.Context
}

func (l lookups) Manager(id string) (string, error) {
	user, err := l.Store.Users.Recall(l.ctx, l.Caller, id)
	if err != nil {
		return "", err
	}
	return user.Manager, nil
}

// Members bounds a group, since the answer goes into the log.
func (l lookups) Members(group string) ([]string, error) {
	views, err := l.Views.Current(l.ctx, l.Caller)
	if err != nil {
		return nil, err
	}
	list, of := views.People().Members, group
	if department, isOne := events.DepartmentOf(group); isOne {
		list, of = views.People().DepartmentMembers, department
	}
	members, err := list(l.ctx, of, instance.MaxPeople+1)
	if len(members) > instance.MaxPeople {
		return nil, instance.TooManyMembers{Group: group, Limit: instance.MaxPeople}
	}
	return members, err
}

// PrepareStart gives a new instance its package. For a direct start it checks that the package and the model's
// starters allow it.
func (s Source) PrepareStart(ctx context.Context, g *graph.Graph, create *instance.Create) error {
	origin := &create.Origin
	direct := origin.Parent == nil && origin.Trigger == nil
	if g.Model.Package != "" && origin.Package == nil {
		pkg, err := s.Store.Packages.State(ctx, s.Caller, g.Model.Package)
		if err != nil {
			return err
		}
		if err := pkg.Admits(origin.DefinitionID); direct && err != nil {
			return err
		}
		origin.Package, create.Seed = pkg.Run()
	}
	if !direct {
		return nil
	}
	allowed, err := instance.MayStart(s.Env(ctx, g, time.Time{}), *origin)
	if err == nil && !allowed {
		return api.Forbidden.Errorf("%s is not among those who may start %q", s.Caller.ID, origin.DefinitionID)
	}
	return err
}
