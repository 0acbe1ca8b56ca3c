package instance

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// What one instance shows of itself in a list is bounded, since a page repeats it for each of its items.
const (
	unmarkedInSummary = 3
	mostInSummary     = 20
	summaryValueBytes = 600
	mostWaitedFor     = 100
)

// Summary gives the inputs that say what the request is about: those marked, or else the first few that hold a
// single value. It hides nothing; a table with a restricted column is left out.
func (s *State) Summary(g *graph.Graph) []api.SummaryField {
	inputs := g.Model.Inputs
	marked := slices.ContainsFunc(inputs, func(f model.Field) bool { return f.Summary })
	summary := []api.SummaryField{}
	for i := range inputs {
		input := &inputs[i]
		value := s.Values[input.Name]
		if value == nil || marked && !input.Summary {
			continue
		}
		switch v := value.(type) {
		case []any, map[string]any:
			if !marked || values.Size(value) > summaryValueBytes || s.hidesColumns(g, input) {
				continue
			}
			value = values.Clone(model.Variables{"": value})[""]
		case string:
			if len(v) > summaryValueBytes {
				value = strings.ToValidUTF8(v[:summaryValueBytes], "") + "…"
			}
		}
		summary = append(summary, api.SummaryField{Name: input.Name, Label: cmp.Or(input.Label, input.Name), Value: value})
		if len(summary) == mostInSummary || !marked && len(summary) == unmarkedInSummary {
			break
		}
	}
	return summary
}

func (s *State) hidesColumns(g *graph.Graph, table *model.Field) bool {
	for name := range s.Restrictions(g) {
		if strings.HasPrefix(name, graph.Column(table.Name, "")) {
			return true
		}
	}
	return false
}

// waitingFor gives the instance's own open tasks, with the people who may act on them.
func (s *State) waitingFor(g *graph.Graph) []api.Waiting {
	waiting := []api.Waiting{}
	for i := range s.Items {
		item := &s.Items[i]
		users, groups, departments := item.Holders().Split()
		if item.Assignee == "" {
			users = s.barredFrom(item, g).without(users)
		}
		waiting = addWaiting(waiting, api.Waiting{
			Node: item.Node, Name: fmt.Sprintf("%.200s", cmp.Or(item.Name, item.Node)),
			UserIDs: users, GroupIDs: groups, DepartmentIDs: departments,
		})
	}
	return waiting
}

// addWaiting adds a task to a list, or its people to the same task there.
func addWaiting(list []api.Waiting, task api.Waiting) []api.Waiting {
	at := slices.IndexFunc(list, func(w api.Waiting) bool { return w.Node == task.Node && w.Name == task.Name })
	if at < 0 && len(list) == mostWaitedFor {
		return list
	}
	if at < 0 {
		at = len(list)
		list = append(list, api.Waiting{Node: task.Node, Name: task.Name, UserIDs: []string{}, GroupIDs: []string{}})
	}
	add := func(ids, more []string) []string {
		ids = values.Union(ids, more[:min(len(more), mostWaitedFor)])
		return ids[:min(len(ids), mostWaitedFor)]
	}
	list[at].UserIDs, list[at].GroupIDs = add(list[at].UserIDs, task.UserIDs), add(list[at].GroupIDs, task.GroupIDs)
	list[at].DepartmentIDs = add(list[at].DepartmentIDs, task.DepartmentIDs)
	return list
}

// children gives the ids of the first children that the instance waits for.
func (s *State) children() (ids []string) {
	for i := 0; i < len(s.Visits) && len(ids) < mostWaitedFor; i++ {
		if call := s.Visits[i].Call; call != nil && !call.Detached {
			ids = append(ids, call.ChildID)
		}
	}
	return ids
}

// Family is what a list of waiting tasks needs of one instance.
type Family struct {
	WaitingFor []api.Waiting `json:"waitingFor,omitempty"`
	Children   []string      `json:"children,omitempty"`
}

// Family gives the instance's own part.
func (s *State) Family(g *graph.Graph) Family {
	return Family{WaitingFor: s.waitingFor(g), Children: s.children()}
}

// Gather gives the tasks that an instance and its descendants wait for. It reads a bounded number of those, a
// generation at a time.
func (f Family) Gather(read func(ids []string) ([]Family, error)) ([]api.Waiting, error) {
	waiting, next := append([]api.Waiting{}, f.WaitingFor...), f.Children
	for left := mostWaitedFor; len(next) > 0 && left > 0; {
		next = next[:min(len(next), left)]
		left -= len(next)
		generation, err := read(next)
		if err != nil {
			return nil, err
		}
		next = nil
		for _, child := range generation {
			for _, task := range child.WaitingFor {
				waiting = addWaiting(waiting, task)
			}
			next = append(next, child.Children...)
		}
	}
	return waiting, nil
}

// Readers are those who worked on the instance or were copied on it. The caller must not change them.
func (s *State) Readers() events.People { return s.readers }

// ClosedItems are the items that are no longer open, in the order in which they closed. The caller must not change
// them.
func (s *State) ClosedItems() []Item { return s.closed }
