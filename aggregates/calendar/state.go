package calendar

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// State is one calendar's stream.
type State struct {
	ID string
	// Saved and Calendar are nil if it does not exist.
	Saved    *events.CalendarSaved
	Calendar *Calendar
	// Changes counts its events.
	Changes int
}

// New is a calendar before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int {
	if s.Calendar == nil {
		return 256
	}
	return 4096 + 96*s.Calendar.Size()
}

// Apply folds one fact into the state. It fails only for a fact that is not a calendar's.
func (s *State) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.CalendarSaved:
		// One that no longer compiles, as when its zone is gone, counts as missing in decisions, and can be saved anew.
		compiled, _ := Compile(f)
		s.Saved, s.Calendar = f, compiled
	case *events.CalendarDeleted:
		s.Saved, s.Calendar = nil, nil
	default:
		return &aggregates.UnknownFactError{Kind: events.KindCalendar, ID: s.ID, Fact: fact}
	}
	s.Changes++
	return nil
}

// NotFound is the refusal for a calendar that does not exist.
func NotFound(id string) error { return api.NotFound.Errorf("there is no calendar %q", id) }

// Save creates or replaces the calendar. Saving the same changes nothing.
func (s *State) Save(put api.PutCalendar) ([]events.Fact, error) {
	if err := values.CheckID("a calendar's id", s.ID); err != nil {
		return nil, err
	}
	if !aggregates.Matches(put.IfMatch, s.etag(), s.Saved != nil) {
		return nil, api.Stale.Errorf("calendar %q has changed since it was read; read it again, and make the change to that",
			s.ID)
	}
	saved := &events.CalendarSaved{
		Name: put.Name, TimeZone: put.TimeZone, Hours: map[string][]string{},
		Holidays: slices.Compact(slices.Sorted(slices.Values(put.Holidays))),
		Workdays: slices.Compact(slices.Sorted(slices.Values(put.Workdays))),
	}
	for weekday, hours := range put.Hours {
		if len(hours) > 0 {
			saved.Hours[weekday] = slices.Clone(hours)
		}
	}
	if _, err := Compile(saved); err != nil {
		return nil, err
	}
	if reflect.DeepEqual(saved, s.Saved) {
		return nil, nil
	}
	return []events.Fact{saved}, nil
}

// Delete removes the calendar.
func (s *State) Delete() ([]events.Fact, error) {
	if s.Saved == nil {
		return nil, NotFound(s.ID)
	}
	return []events.Fact{&events.CalendarDeleted{}}, nil
}

func (s *State) etag() string { return strconv.Itoa(s.Changes) }

// Present is a calendar that exists, as callers see it.
func (s *State) Present() api.Calendar {
	shown := api.Calendar{
		ID: s.ID, Name: cmp.Or(s.Saved.Name, s.ID), TimeZone: cmp.Or(s.Saved.TimeZone, "UTC"), Hours: map[string][]string{},
		Holidays: append([]string{}, s.Saved.Holidays...), Workdays: append([]string{}, s.Saved.Workdays...), ETag: s.etag(),
	}
	for weekday, hours := range s.Saved.Hours {
		shown.Hours[weekday] = slices.Clone(hours)
	}
	return shown
}
