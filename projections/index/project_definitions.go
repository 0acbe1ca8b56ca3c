package index

import (
	"cmp"
	"errors"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
)

func (b *batch) noteDefinition(e *events.Event) {
	switch f := e.Fact.(type) {
	case *events.Published:
		b.definitionOf(e).published[f.Version] = true
	case *events.AccessSet:
		b.definitionOf(e).access = f
	case *events.VersionDeleted:
		d := b.definitionOf(e)
		delete(d.published, f.Version)
		d.deleted = append(d.deleted, f.Version)
	case *events.DefinitionDeleted:
		*b.definitionOf(e) = definitionChanges{published: map[int]bool{}, access: &events.AccessSet{}, allDeleted: true}
	}
}

// definitionChanges is what a batch does to the fields and grants of one definition.
type definitionChanges struct {
	published  map[int]bool
	deleted    []int
	allDeleted bool
	access     *events.AccessSet
}

func (b *batch) definitionOf(e *events.Event) *definitionChanges {
	if b.definitions[e.Stream] == nil {
		b.definitions[e.Stream] = &definitionChanges{published: map[int]bool{}}
	}
	return b.definitions[e.Stream]
}

func (b *batch) writeDefinitions() error {
	for stream, d := range b.definitions {
		name, _, id := stream.Parts()
		tenant := scope(name)
		if d.access != nil {
			b.changes.clear(tenant.name(id), grants)
			for _, who := range tenant.people(d.access.Viewers) {
				b.changes.put(grants, tenant.name(id), who, flag(false))
			}
			for _, who := range tenant.people(d.access.Editors) {
				b.changes.put(grants, tenant.name(id), who, flag(true))
			}
		}
		if d.allDeleted {
			b.changes.clear(tenant.name(id), versions, fields)
		}
		for _, version := range d.deleted {
			b.changes.delete(versions, tenant.name(id), int64(version))
		}
		for version := range d.published {
			if err := b.writeFields(tenant, id, version); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeFields can read the definition as it is now: a version that was published is unchanged, or has been deleted.
func (b *batch) writeFields(tenant scope, id string, number int) error {
	state, err := b.Log.Definitions.State(b.ctx, access.System(string(tenant), ""), id)
	if errors.Is(err, api.Internal) || err == nil && state.Numbered(number) == nil {
		return nil
	}
	if err != nil {
		return err
	}
	g, err := b.graph(tenant, state.Numbered(number).Model)
	if g == nil {
		return err
	}
	b.changes.put(versions, tenant.name(id), int64(number))
	for place, field := range g.Fields() {
		b.changes.put(fields, tenant.name(id), int64(number), int64(place), tenant.name(field.Name), string(field.Type),
			flag(field.Multiple), []byte(field.Name), []byte(cmp.Or(field.Label, field.Name)))
	}
	return nil
}
