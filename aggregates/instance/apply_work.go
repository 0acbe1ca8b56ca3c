package instance

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (s *State) applyWork(fact events.Fact, at time.Time, actor string) bool {
	switch f := fact.(type) {
	case *events.TaskBegan:
		s.change(f.Visit, func(v *Visit) {
			v.task = nil
			if f.Mode != model.Any {
				v.task = &task{mode: f.Mode, queue: f.Queue, quorum: f.Quorum}
			}
		})
	case *events.WorkItemOpened:
		s.lastItem = f.Number
		s.Items = append(s.Items, NewItem(f, at))
		s.Items[len(s.Items)-1].Added, s.adding = s.adding, nil
		s.addReaders(f.CC)
		s.changeTask(f.Visit, func(t *task) {
			if len(t.queue) > 0 && t.queue[0] == f.Assignee {
				t.queue = t.queue[1:]
			}
		})
	case *events.ChoicesMade:
		s.choices = api.Choices{
			Executors: merged(s.choices.Executors, f.Executors),
			Deadlines: merged(s.choices.Deadlines, f.Deadlines),
			Counts:    merged(s.choices.Counts, f.Counts),
		}
	case *events.WorkItemFinished:
		s.countFinish(f, actor)
		s.changeItems(f, at, actor)
	case *events.WorkItemsSkipped:
		s.changeTask(f.Visit, func(t *task) {
			t.signed, t.approvals = slices.Clip(t.signed), t.approvals+len(f.Skips)
			for _, skip := range f.Skips {
				t.signed = append(t.signed, skip.User)
			}
		})
		s.changeItems(f, at, actor)
	case *events.DelegateActed:
		s.changeItems(f, at, actor)
		s.addReaders(events.People{UserIDs: []string{f.For}})
	case *events.PeopleAdjusted:
		s.adjusted = append(s.adjusted, f)
	case *events.SignerAdded:
		s.adding = &api.Forwarding{By: actor, To: f.User, Comment: f.Comment, At: at}
		s.changeItems(f, at, actor)
	case *events.WorkItemReturned:
		s.setback = setback{cause: &api.Cause{Kind: api.CauseReturned, By: actor, Comment: f.Comment}, reopening: true}
		s.changeItems(f, at, actor)
	case *events.WorkItemsHandedOver, *events.WorkItemClaimed, *events.WorkItemReleased, *events.WorkItemForwarded,
		*events.WorkItemsClosed, *events.WorkItemsOverdue,
		*events.WorkItemsReassigned:
		s.changeItems(f.(events.ItemChange), at, actor)
	default:
		return false
	}
	return true
}

func (s *State) countFinish(f *events.WorkItemFinished, actor string) {
	item := s.Item(f.Number)
	if item == nil {
		return
	}
	s.assign(item.Visit, f.Variables)
	s.noteEntered(f.Variables)
	s.changeTask(item.Visit, func(t *task) {
		t.signed = append(slices.Clip(t.signed), item.signers(actor)...)
		if f.Outcome == model.Approve {
			t.approvals++
		}
	})
}

func (s *State) changeItems(f events.ItemChange, at time.Time, actor string) {
	numbers, open := f.Changes(), s.Items[:0]
	for i := range s.Items {
		item := &s.Items[i]
		if _, named := slices.BinarySearch(numbers, item.Number); named {
			before := item.Assignee
			item.Apply(f, at, actor)
			s.noteFormerHolder(item, before, f, actor)
		}
		if item.Status == api.ItemOpen {
			open = append(open, *item)
		} else {
			s.closed = append(s.closed, *item)
		}
	}
	s.Items = open
	if WorksOn(f) {
		s.addReaders(events.People{UserIDs: []string{actor}})
	}
}

func (s *State) changeTask(id events.VisitID, edit func(*task)) {
	if v := s.Visit(id); v != nil && v.task != nil {
		progress := *v.task
		edit(&progress)
		v.task = &progress
	}
}

func (s *State) addReaders(people events.People) {
	s.readers = events.People{
		UserIDs: values.Union(s.readers.UserIDs, people.UserIDs), GroupIDs: values.Union(s.readers.GroupIDs, people.GroupIDs),
	}
}
