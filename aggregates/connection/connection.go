// Package connection holds the rules of a connection: where another system is, and the sealed headers that it needs.
package connection

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// State is one connection's stream.
type State struct {
	ID string
	// Saved is nil if it does not exist.
	Saved *events.ConnectionSaved
	// Changes counts its events.
	Changes int
}

// New is a connection before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int { return 1024 }

// Apply folds one fact into the state. It fails only for a fact that is not a connection's.
func (s *State) Apply(fact events.Fact, _ time.Time, _ string) error {
	switch f := fact.(type) {
	case *events.ConnectionSaved:
		s.Saved = f
	case *events.ConnectionDeleted:
		s.Saved = nil
	default:
		return &aggregates.UnknownFactError{Kind: events.KindConnection, ID: s.ID, Fact: fact}
	}
	s.Changes++
	return nil
}

// NotFound is the refusal for a connection that does not exist.
func NotFound(id string) error { return api.NotFound.Errorf("there is no connection %q", id) }

// Save creates or replaces the connection. The values of the headers are sealed, or empty to be kept.
func (s *State) Save(put api.PutConnection) ([]events.Fact, error) {
	if err := values.CheckID("a connection's id", s.ID); err != nil {
		return nil, err
	}
	if !aggregates.Matches(put.IfMatch, s.etag(), s.Saved != nil) {
		return nil, api.Stale.Errorf(
			"connection %q has changed since it was read; read it again, and make the change to that", s.ID)
	}
	saved := &events.ConnectionSaved{URL: put.URL, Headers: maps.Clone(put.Headers)}
	for _, name := range slices.Sorted(maps.Keys(put.Headers)) {
		if put.Headers[name] != "" {
			continue
		}
		kept, err := s.keep(name, put.URL)
		if err != nil {
			return nil, err
		}
		saved.Headers[name] = kept
	}
	if s.Saved != nil && s.Saved.URL == saved.URL && maps.Equal(s.Saved.Headers, saved.Headers) {
		return nil, nil
	}
	return []events.Fact{saved}, nil
}

// keep gives a header's stored value. It does not go to another server, or whoever may edit a connection could read it.
func (s *State) keep(name, newURL string) (string, error) {
	switch {
	case s.Saved == nil || s.Saved.Headers[name] == "":
		return "", HeaderFault("the header %q has no value; give it one, or leave it out", name)
	case origin(s.Saved.URL) != origin(newURL):
		return "", HeaderFault("the url now leads to another server, so give the value of the header %q again", name)
	}
	return s.Saved.Headers[name], nil
}

// HeaderFault is a refusal of the headers.
func HeaderFault(format string, args ...any) error {
	refusal := api.InvalidRequest.Errorf(format, args...)
	refusal.Field = "headers"
	return refusal
}

func origin(text string) string {
	parsed, err := url.Parse(text)
	if err != nil {
		return text
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}

// Delete removes the connection.
func (s *State) Delete() ([]events.Fact, error) {
	if s.Saved == nil {
		return nil, NotFound(s.ID)
	}
	return []events.Fact{&events.ConnectionDeleted{}}, nil
}

func (s *State) etag() string { return strconv.Itoa(s.Changes) }

// Present is a connection that exists, as admins see it: without the values of its headers.
func (s *State) Present() api.Connection {
	shown := api.Connection{ID: s.ID, URL: s.Saved.URL, Headers: map[string]string{}, ETag: s.etag()}
	for name := range s.Saved.Headers {
		shown.Headers[name] = ""
	}
	return shown
}
