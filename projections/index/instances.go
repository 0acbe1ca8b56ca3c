package index

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/model"
)

// Instances lists those that the caller may read, newest first unless the query says otherwise.
func (v View) Instances(ctx context.Context, query api.InstanceQuery) (api.Page[api.Instance], error) {
	return read(ctx, v,
		func(s session) (api.Page[api.Instance], error) { return listInstances(s, query, s.showInstances) })
}

func listInstances[T any](s session, query api.InstanceQuery, show func([]found) ([]T, error)) (api.Page[T], error) {
	q, err := s.instancesOf(query)
	if err != nil {
		return api.Page[T]{}, err
	}
	by, err := q.orderOf(query.Sort, query.DefinitionID, instanceOrd, true)
	if err != nil {
		return api.Page[T]{}, err
	}
	return list(q, by, query.Paging, query.Total, show)
}

func (s session) showInstances(rows []found) ([]api.Instance, error) {
	byOrd, err := s.cards(rows, false)
	if err != nil {
		return nil, err
	}
	shown := make([]api.Instance, len(rows))
	for i, row := range rows {
		shown[i] = byOrd[row.instance].present()
		shown[i].WaitingFor, err = byOrd[row.instance].Gather(s.families)
		if err != nil {
			return nil, err
		}
	}
	return shown, nil
}

// EachInstance visits all that a query matches.
func (v View) EachInstance(ctx context.Context, query api.InstanceQuery, visit func(api.Instance) error) error {
	return paging.Each(func(part api.Paging) (api.Page[api.Instance], error) {
		query.Paging = part
		return v.Instances(ctx, query)
	}, visit)
}

// Record is an instance with the values of its fields that the caller sees.
type Record struct {
	api.Instance
	Fields model.Variables
}

// Records is Instances for an export.
func (v View) Records(ctx context.Context, query api.InstanceQuery) (api.Page[Record], error) {
	return read(ctx, v, func(s session) (api.Page[Record], error) {
		return listInstances(s, query, func(rows []found) ([]Record, error) {
			byOrd, err := s.cards(rows, query.DefinitionID != "")
			if err != nil {
				return nil, err
			}
			records := make([]Record, len(rows))
			for i, row := range rows {
				records[i] = byOrd[row.instance].record()
			}
			return records, nil
		})
	})
}

func (c *seen) record() Record {
	for name, value := range c.fields {
		switch {
		case !c.sees(name):
			delete(c.fields, name)
		case c.within != nil:
			c.fields[name] = graph.WithoutColumns(value, func(column string) bool { return !c.sees(graph.Column(name, column)) })
		}
	}
	return Record{c.present(), c.fields}
}

// Fields gives the name, label and type of every field that a published version of a definition has: those of the
// newest first, in its order.
func (v View) Fields(ctx context.Context, definitionID string) ([]model.Field, error) {
	return read(ctx, v, func(s session) (all []model.Field, err error) {
		var field model.Field
		met := map[string]bool{}
		statement := build("SELECT f.name, f.label, f.type FROM "+publishedFields+
			" AND f.definition = ? ORDER BY f.version DESC, f.place", s.tenant.name(definitionID))
		err = s.query(statement, []any{&field.Name, &field.Label, &field.Type}, func() error {
			if !met[field.Name] {
				all, met[field.Name] = append(all, field), true
			}
			return nil
		})
		return all, err
	})
}
