package visibility

import (
	"cmp"
	"context"
	"slices"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// headline is what an instance and each of its items say of the request.
type headline struct {
	definitionName, starterName string
	summary                     []api.SummaryField
}

// headline never fails, since a command that it answers has taken effect. A name that cannot be read is the id.
func (v View) headline(ctx context.Context) headline {
	state, sight := v.found.State, v.sight()
	name, _ := v.gate.nameOf(ctx, state.Starter)
	return headline{
		definitionName: cmp.Or(v.graph.Model.Name, state.DefinitionID), starterName: cmp.Or(name, state.Starter),
		summary: slices.DeleteFunc(state.Summary(v.graph),
			func(field api.SummaryField) bool { return !sight.Sees(field.Name) }),
	}
}

func (h headline) addTo(item *api.WorkItem) {
	item.DefinitionName, item.StarterName, item.Summary = h.definitionName, h.starterName, h.summary
}

// describe adds the headline and what the instance waits for. Like a name, a child that cannot be read is left out.
func (v View) describe(ctx context.Context, shown *api.Instance) {
	h := v.headline(ctx)
	shown.DefinitionName, shown.StarterName, shown.Summary = h.definitionName, h.starterName, h.summary
	for i := range shown.WorkItems {
		h.addTo(&shown.WorkItems[i])
	}
	shown.WaitingFor, _ = v.found.State.Family(v.graph).Gather(func(ids []string) (children []instance.Family, _ error) {
		for _, id := range ids {
			if child, err := v.child(ctx, id); err == nil {
				children = append(children, child)
			}
		}
		return children, nil
	})
}

// child reads one as it is, or in a view of the past as it was.
func (v View) child(ctx context.Context, id string) (instance.Family, error) {
	g := v.gate
	found, err := g.Store.Instances.Read(ctx, g.Caller, id)
	if err == nil && !v.asOf.IsZero() {
		found, err = g.Store.Instances.ReadUntil(ctx, g.Caller, id, func(e *events.Event) bool { return e.At.After(v.asOf) })
	}
	if err != nil || !found.State.Exists() {
		return instance.Family{}, err
	}
	compiled, err := g.Store.Graph(ctx, g.Caller.Tenant, found.State.Model)
	if err != nil {
		return instance.Family{}, err
	}
	return found.State.Family(compiled), nil
}
