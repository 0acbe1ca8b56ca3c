package api

import (
	"context"

	"github.com/flowledger/flowledger/model"
)

type packages interface {
	// PutPackage creates or replaces a package. Saving the same one again writes nothing.
	PutPackage(ctx context.Context, pkg Package) (Package, error)
	// DeletePackage deletes a package and leaves its definitions and runs alone.
	DeletePackage(ctx context.Context, id string) error
	// Package reads one package.
	Package(ctx context.Context, id string) (Package, error)
	// Packages lists the packages by id, without problems.
	Packages(ctx context.Context, paging Paging) (Page[Package], error)
	// PackageConsumers lists the definitions whose latest or published version belongs to a package.
	PackageConsumers(ctx context.Context, id string, paging Paging) (Page[Consumer], error)
}

// Package groups definitions into one application.
type Package struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Start is the only definition of the package that can be started directly.
	Start string `json:"start"`
	// Data seeds a run's variables, which calls pass down and take back.
	Data model.Variables `json:"data,omitempty"`
	// Participants are rules that tasks refer to by name.
	Participants map[string]model.Rules `json:"participants,omitempty"`

	// ETag changes whenever the package does. Saving ignores it.
	ETag string `json:"etag,omitempty"`
	// Problems are warnings, such as a Start that names no definition of the package. Saving ignores them.
	Problems []model.Problem `json:"problems,omitempty"`
	// IfMatch refuses the save as Stale unless it is the package's ETag. Answers leave it empty.
	IfMatch string `json:"-"`
}
