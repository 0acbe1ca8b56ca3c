package repository

import (
	"context"
	"fmt"
	"sync"

	"github.com/maypok86/otter/v2"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Model is a stored model, ready to run.
type Model struct {
	Graph *graph.Graph
	// Problems gives those that need nothing but the model, without their lines in any file.
	Problems func() []model.Problem

	stored []byte
	weight int
}

// Copy gives a model that the caller may change.
func (m *Model) Copy() (*model.Model, error) { return events.DecodeModel(m.stored) }

// ModelFile is a model as it is stored.
func ModelFile(m *model.Model) (File, error) {
	data, format, err := events.EncodeModel(m)
	if err != nil {
		return File{}, api.InvalidRequest.Errorf("the model cannot be stored as JSON: %v", err)
	}
	return File{Data: data, Format: format}, nil
}

// Model reads and compiles a stored model, or finds it in the cache.
func (s *Store) Model(ctx context.Context, tenant string, id events.ContentID) (*Model, error) {
	stream := events.KindContent.Stream(tenant, string(id))
	if found, cached := s.models.GetIfPresent(stream); cached {
		return found, nil
	}
	// Those who share a load must not fail because its first caller has gone.
	load := func(context.Context, events.Stream) (*Model, error) { return s.loadModel(s.Life, tenant, id) }
	return s.models.Get(ctx, stream, otter.LoaderFunc[events.Stream, *Model](load))
}

func (s *Store) loadModel(ctx context.Context, tenant string, id events.ContentID) (*Model, error) {
	stored, err := s.ReadFile(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	m, err := events.DecodeModel(stored)
	if err != nil {
		return nil, s.unreadable(ctx, fmt.Errorf("the stored model %s cannot be read: %w", id, err))
	}
	g := graph.Compile(m)
	return &Model{
		Graph: g, stored: stored, weight: 8*len(stored) + 1024*len(g.Nodes),
		Problems: sync.OnceValue(func() []model.Problem { return graph.Validate(g, model.Places{}) }),
	}, nil
}

// Graph is Model for those who need only the graph.
func (s *Store) Graph(ctx context.Context, tenant string, id events.ContentID) (*graph.Graph, error) {
	found, err := s.Model(ctx, tenant, id)
	if err != nil {
		return nil, err
	}
	return found.Graph, nil
}
