package instance

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// view is what an expression sees from a visit.
type view struct {
	*consulted
	state *State
	graph *graph.Graph
	from  events.VisitID
	// extra hides all other variables of the same name.
	extra model.Variables
	// fields are those of a form that is being filled in, and hide all others too.
	fields func(name string) (any, bool)
}

func (d *decision) viewFrom(id events.VisitID) view {
	return view{consulted: &d.people, state: d.State, graph: d.Graph, from: id}
}

// Variable looks from the innermost scope outwards. No variable can pose as the starter or the business key.
func (v view) Variable(name string) any {
	switch name {
	case "starter":
		return v.state.Starter
	case "businessKey":
		return v.state.BusinessKey
	}
	name, asStored := strings.CutPrefix(name, expression.Stored)
	if v.fields != nil && !asStored {
		if value, found := v.fields(name); found {
			return value
		}
	}
	if value, found := v.extra[name]; found {
		return value
	}
	for visit := v.state.Visit(v.from); visit != nil; visit = v.state.Visit(visit.Scope) {
		if value, found := visit.Locals[name]; found {
			return value
		}
		if progress := visit.each; progress != nil {
			switch name {
			case "eachTotal":
				return max(progress.Total, progress.started)
			case "eachDone":
				return progress.done
			case "eachActive":
				return progress.started - progress.done
			}
		}
	}
	return v.state.Values[name]
}

func (d *decision) eval(source model.Expression, from view) (any, error) {
	left, err := d.workLeft()
	if err != nil {
		return nil, err
	}
	value, work, err := d.evalWithin(source, from, left)
	d.work += work
	if errors.Is(err, expression.ErrOverLimit) {
		return nil, errTooMuchWork
	}
	if err != nil {
		return nil, fmt.Errorf("the expression `%.200s` failed: %w", source, err)
	}
	return value, nil
}

func (d *decision) evalWithin(source model.Expression, from view, limit int) (value any, work int, err error) {
	if d.preview != nil {
		return d.preview.eval(d.Graph, source, from, limit)
	}
	return d.Graph.Eval(source, from, limit)
}

// holds evaluates a condition. An empty one always holds.
func (d *decision) holds(condition model.Expression, from view) (bool, error) {
	if condition == "" {
		return true, nil
	}
	value, err := d.eval(condition, from)
	if err != nil {
		return false, err
	}
	result, ok := value.(bool)
	if !ok {
		return false, fmt.Errorf("the condition `%.200s` gave %s, not true or false", condition, describe(value))
	}
	return result, nil
}

// evalAll evaluates in the order of the names, so that the same failure is always reported first.
func (d *decision) evalAll(sources map[string]model.Expression, from view) (model.Variables, error) {
	if len(sources) == 0 {
		return nil, nil
	}
	results, size := make(model.Variables, len(sources)), 0
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		value, err := d.eval(sources[name], from)
		if errors.Is(err, form.ErrNotKnown) {
			value = form.NotKnown{}
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		size += values.Size(value)
		if size > values.MaxBytes {
			return nil, fmt.Errorf("%s: the values take more than %d KiB", name, values.MaxBytes>>10)
		}
		results[name] = value
	}
	return results, nil
}

// evalText evaluates to text of a bounded length.
func (d *decision) evalText(source model.Expression, from view) (string, error) {
	value, err := d.eval(source, from)
	if errors.Is(err, form.ErrNotKnown) {
		return "?", nil // No name, key or log decides a preview's route.
	}
	if err != nil {
		return "", err
	}
	text := values.Text(value)
	if len(text) > MaxTextBytes {
		return "", fmt.Errorf("the expression `%.200s` gave more than %d KiB of text", source, MaxTextBytes>>10)
	}
	return text, d.room(0, values.Size(text))
}

// VariablesAt holds every variable that a visit sees, with the counts of the nearest repeating node.
func (s *State) VariablesAt(id events.VisitID) model.Variables {
	counts, from := model.Variables{}, view{state: s, from: id}
	for _, name := range [...]string{"eachTotal", "eachDone", "eachActive"} {
		if count := from.Variable(name); count != nil {
			counts[name] = count
		}
	}
	return merged(s.visible(id), counts)
}

// visible holds every variable that a visit sees.
func (s *State) visible(id events.VisitID) model.Variables {
	v := s.Visit(id)
	if v == nil {
		return s.Values
	}
	return merged(s.visible(v.Scope), v.Locals)
}

func describe(value any) string { return values.Describe(value) }
