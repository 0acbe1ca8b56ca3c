// Package projections turns the log into read models. This package runs them, as Watermill handlers; each folder
// below it is one read model, written once against [Views], and readmodels lists them.
//
// It is part of the engine's insides: the promise to programs covers neither it nor the packages below it.
package projections

import (
	"context"
	"fmt"
	"iter"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/events"
)

// Projection is the rule of one read model.
type Projection struct {
	Name string
	// Version is raised when what it stores changes. Each version has a space of its own, which is built on its
	// first start, so nodes of two releases can share a store.
	Version int
	// Project makes the writes for some events, which follow a position. The index, which is not kept in the
	// views, has none.
	Project func(tx *Transaction, after events.Position, batch iter.Seq[*events.Event]) error
}

// Space is where the read model is kept.
func (p Projection) Space() Space { return p.spaceOf(p.Version) }

func (p Projection) spaceOf(version int) Space {
	if version == 1 {
		return Space(p.Name)
	}
	return Space(fmt.Sprintf("%s-v%d", p.Name, version))
}

// EachEvent makes a Project function of one that takes single events.
func EachEvent(
	project func(*Transaction, *events.Event) error,
) func(*Transaction, events.Position, iter.Seq[*events.Event]) error {
	return func(tx *Transaction, _ events.Position, batch iter.Seq[*events.Event]) error {
		for e := range batch {
			if err := project(tx, e); err != nil {
				return err
			}
		}
		return nil
	}
}

// Graphs gives a stored model, compiled.
type Graphs func(ctx context.Context, tenant string, id events.ContentID) (*graph.Graph, error)

// Key names a document of a tenant. Neither a tenant nor an id holds a slash.
func Key(kind, tenant, id string) string { return kind + tenant + "/" + id }
