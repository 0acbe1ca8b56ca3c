// Package parked holds the rules of work that a subscriber has set aside for an admin.
package parked

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// State is one piece of work.
type State struct {
	ID   string
	Work events.Work
	// Parked is true from the first failure until the work is done or dismissed.
	Parked    bool
	Dismissed bool
	Error     string
	// Retries counts those that have failed since Since.
	Retries int
	Since   time.Time
}

// IDOf is the same for the same work, so that nodes which both fail at it park it once.
func IDOf(work events.Work) string {
	text, _ := json.Marshal(work) // Text, numbers and a time from the log always encode.
	digest := sha256.Sum256(text)
	return hex.EncodeToString(digest[:10])
}

// New is work before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 512 + len(s.Error) }

// Apply folds one fact into the state.
func (s *State) Apply(fact events.Fact, at time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.WorkParked:
		s.Retries++
		if !s.Parked {
			s.Parked, s.Retries, s.Since = true, 0, at
		}
		s.Work, s.Error = f.Work, f.Error
	case *events.ParkedWorkDone:
		s.Parked = false
	case *events.ParkedWorkDismissed:
		s.Parked, s.Dismissed = false, true
	case *events.DataErased, *events.Erased:
		s.Parked, s.Dismissed, s.Error = false, true, ""
	default:
		return &aggregates.UnknownFactError{Kind: events.KindParked, ID: s.ID, Fact: fact}
	}
	return nil
}

// Park sets the work aside, unless it is parked already or has been dismissed.
func (s *State) Park(work events.Work, reason string) []events.Fact {
	if s.Parked || s.Dismissed {
		return nil
	}
	return []events.Fact{parking(work, reason)}
}

// FailAgain records a retry that failed, unless the work is no longer parked.
func (s *State) FailAgain(reason string) []events.Fact {
	if !s.Parked {
		return nil
	}
	return []events.Fact{parking(s.Work, reason)}
}

func parking(work events.Work, reason string) events.Fact {
	return &events.WorkParked{Work: work, Error: fmt.Sprintf("%.1000s", strings.ToValidUTF8(reason, "\uFFFD"))}
}

// Finish records a retry that went well, unless the work is no longer parked.
func (s *State) Finish() []events.Fact {
	if !s.Parked {
		return nil
	}
	return []events.Fact{&events.ParkedWorkDone{Work: s.Work}}
}

// Dismiss gives the work up for good.
func (s *State) Dismiss() ([]events.Fact, error) {
	if !s.Parked {
		return nil, NotFound(s.ID)
	}
	return []events.Fact{&events.ParkedWorkDismissed{Work: s.Work}}, nil
}

// NotFound is the refusal for work that is not parked.
func NotFound(id string) error { return api.NotFound.Errorf("there is no parked work %q", id) }

// Present is the work as callers see it.
func (s *State) Present() api.ParkedWork {
	shown := api.ParkedWork{
		ID: s.ID, Subscriber: s.Work.Subscriber, Error: s.Error, Retries: s.Retries, ParkedAt: s.Since,
	}
	if due := s.Work.Due; due != nil {
		shown.InstanceID, shown.DefinitionID, shown.DueAt = due.InstanceID, due.DefinitionID, new(due.At)
		shown.FileID = due.FileID
	}
	if event := s.Work.Event; event != nil {
		shown.EventType, shown.Stream, shown.Revision = event.Type, string(event.Stream), new(event.Revision)
		switch _, kind, id := event.Stream.Parts(); kind {
		case events.KindInstance:
			shown.InstanceID = id
		case events.KindDefinition:
			shown.DefinitionID = id
		case events.KindFile:
			shown.FileID = id
		}
	}
	return shown
}
