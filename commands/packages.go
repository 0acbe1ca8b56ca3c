package commands

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// maxPackageBytes bounds a package, all of which goes into the first event of each run.
const maxPackageBytes = values.MaxBytes

// PutPackage creates or replaces a package.
func (s *Session) PutPackage(ctx context.Context, pkg api.Package) (api.Package, error) {
	data, err := values.Normalize(pkg.Data)
	if err := cmp.Or(s.require(api.RoleDesigner, "change packages"), checkText("the name", pkg.Name, maxNameBytes),
		err); err != nil {
		return api.Package{}, err
	}
	saved, size := copyOf(
		&events.PackageSaved{Name: pkg.Name, Start: pkg.Start, Data: data, Participants: pkg.Participants},
	)
	if size > maxPackageBytes {
		return api.Package{}, api.TooLarge.Errorf("the package takes %d KiB, and may take %d KiB", size>>10,
			maxPackageBytes>>10)
	}
	done, err := s.changePackage(ctx, pkg.ID,
		func(state *packages.State) ([]events.Fact, error) { return state.Save(saved) })
	if err != nil {
		return api.Package{}, err
	}
	return presentPackage(done.state), nil
}

// copyOf is a package as the log would give it back, and its size there. Its data must be normalised.
func copyOf(saved *events.PackageSaved) (copied *events.PackageSaved, size int) {
	data, _ := json.Marshal(saved)
	_ = json.Unmarshal(data, &copied)
	return copied, len(data)
}

func presentPackage(state *packages.State) api.Package {
	saved, _ := copyOf(state.Saved)
	return api.Package{
		ID: state.ID, Name: saved.Name, Start: saved.Start, Data: saved.Data,
		Participants: saved.Participants,
	}
}

// DeletePackage deletes a package.
func (s *Session) DeletePackage(ctx context.Context, id string) error {
	if err := s.require(api.RoleDesigner, "change packages"); err != nil {
		return err
	}
	_, err := s.changePackage(ctx, id, (*packages.State).Delete)
	return err
}

func (s *Session) changePackage(
	ctx context.Context, id string, decide func(*packages.State) ([]events.Fact, error),
) (result[*packages.State], error) {
	return s.engine.packages.execute(ctx, s,
		change[*packages.State]{
			id: id,
			decide: func(state *packages.State, _ time.Time) ([]events.Fact, *packages.State, error) {
				facts, err := decide(state)
				return facts, nil, err
			},
		})
}

// Package reads one package.
func (s *Session) Package(ctx context.Context, id string) (api.Package, error) {
	if err := s.require(api.RoleDesigner, "read packages"); err != nil {
		return api.Package{}, err
	}
	found, err := s.engine.packages.read(ctx, s, id)
	if err != nil {
		return api.Package{}, err
	} else if found.state.Saved == nil {
		return api.Package{}, packages.NotFound(id)
	}
	return presentPackage(found.state), nil
}

// Packages lists the packages.
func (s *Session) Packages(ctx context.Context, paging api.Paging) (api.Page[api.Package], error) {
	if err := s.require(api.RoleDesigner, "read packages"); err != nil {
		return api.Page[api.Package]{}, err
	}
	return s.views().Packages(ctx, paging)
}
