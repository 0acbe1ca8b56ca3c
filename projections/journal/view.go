package journal

import (
	"cmp"
	"context"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// View finds one tenant's events.
type View struct{ projections.Source }

// Selects reports whether an event is one of a tenant's that a query asks for.
func Selects(tenant string, query api.EventQuery, e *events.Event) bool {
	return e.Stream.Tenant() == tenant && projections.Fits(query.Type, e.Type) && projections.Fits(query.Actor, e.Actor) &&
		projections.Fits(query.Via, e.Via) && overlaps(query, e.At, e.At)
}

func overlaps(query api.EventQuery, earliest, latest time.Time) bool {
	return !latest.Before(query.From) && (query.To.IsZero() || !earliest.After(query.To))
}

// Events lists the tenant's events in the order of the log.
func (v View) Events(ctx context.Context, query api.EventQuery) (api.Page[events.Event], error) {
	limit, err := paging.Limit(query.Paging)
	if err != nil {
		return api.Page[events.Event]{}, err
	}
	after, err := paging.ParsePosition(cmp.Or(query.Cursor, query.After))
	if err != nil {
		return api.Page[events.Event]{}, err
	}
	return projections.Read(ctx, v.Source, func(r projections.Reader) (api.Page[events.Event], error) {
		s := search{View: v, query: query, limit: limit, after: after}
		err := s.run(ctx, r, v.prefixFor(query))
		return s.found, err
	})
}

// prefixFor chooses the list of stretches that narrows a query most.
func (v View) prefixFor(query api.EventQuery) string {
	switch {
	case query.Actor != "":
		return actorStretches.Prefix(v.Tenant, query.Actor)
	case query.Via != "":
		return viaStretches.Prefix(v.Tenant, query.Via)
	case query.Type != "":
		return typeStretches.Prefix(v.Tenant, query.Type)
	}
	return tenantStretches.Prefix(v.Tenant)
}

// search gathers one page of events.
type search struct {
	View
	query api.EventQuery
	limit int
	// after is the position up to which the log has been searched.
	after           events.Position
	examined, bytes int
	found           api.Page[events.Event]
}

const (
	maxEventsExamined = 200_000
	maxPageBytes      = 8 << 20
)

func (s *search) run(ctx context.Context, r projections.Reader, prefix string) error {
	const atOnce = 256
	for {
		rest := projections.Span{Prefixes: []string{prefix}, After: sorted.Number(s.after) + sorted.AfterAll}
		suffixes, err := r.Suffixes(rest, atOnce)
		if err != nil {
			return err
		}
		for _, suffix := range suffixes {
			if err := s.scan(ctx, stretchAt(suffix)); err != nil || s.found.Next != "" {
				return err
			}
		}
		if len(suffixes) < atOnce {
			return nil
		}
	}
}

func (s *search) scan(ctx context.Context, in stretch) error {
	s.after, s.examined = max(s.after, in.after), s.examined+1
	if !overlaps(s.query, in.earliest, in.latest) {
		s.after = in.last
	}
	for size := 32; s.after < in.last; size = min(4*size, 1024) {
		read, err := s.Log().ReadAll(ctx, s.after, size)
		if err != nil {
			return api.Unavailable.Errorf("the log cannot be read: %v", err)
		} else if len(read) == 0 {
			return projections.ErrRewound
		}
		for i := 0; i < len(read) && read[i].Position <= in.last; i++ {
			if e := &read[i]; Selects(s.Tenant, s.query, e) {
				if len(s.found.Items) == s.limit || s.bytes > maxPageBytes {
					s.found.Next = paging.FormatPosition(s.after)
					return nil
				}
				s.found.Items, s.bytes = append(s.found.Items, *e), s.bytes+len(e.Data)
			}
			s.after, s.examined = read[i].Position, s.examined+1
		}
		if read[len(read)-1].Position >= in.last {
			s.after = in.last
		}
	}
	if s.examined > maxEventsExamined {
		s.found.Next = paging.FormatPosition(s.after)
	}
	return nil
}
