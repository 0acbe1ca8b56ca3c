package projections

import (
	"context"
	"iter"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// The journal says where in the log a tenant's events are. An entry for each
// event would cost as much as the log itself, so there is one for each stretch
// of a batch: its last position, the position before its first, its earliest and its latest time.
const (
	tenantStretches index = 'n' // tenant
	typeStretches   index = 't' // tenant, type
	actorStretches  index = 'a' // tenant, actor
)

type stretch struct {
	after, last      events.Position
	earliest, latest time.Time
}

func (s *stretch) tail() string {
	return ordinal(s.last) + ordinal(s.after) + moment(s.earliest) + moment(s.latest)
}

func stretchAt(tail string) stretch {
	return stretch{
		last: positionAt(tail), after: positionAt(tail[ordinalBytes:]), earliest: momentAt(tail[2*ordinalBytes:]),
		latest: momentAt(tail[3*ordinalBytes:]),
	}
}

// stretches holds one tenant's, by type or by actor.
type stretches map[string]*stretch

func (all stretches) extend(name string, after events.Position, e *events.Event) {
	s := all[name]
	if s == nil {
		s = &stretch{after: after, earliest: e.At, latest: e.At}
		all[name] = s
	}
	s.last = e.Position
	if e.At.Before(s.earliest) {
		s.earliest = e.At
	} else if e.At.After(s.latest) {
		s.latest = e.At
	}
}

var journalProjection = projection{
	name: "journal", version: 1,
	project: func(tx *transaction, after events.Position, batch iter.Seq[*events.Event]) error {
		type facets struct{ types, actors stretches }
		tenants, byTenant := stretches{}, map[string]facets{}
		var tenant string
		var of facets
		// All events of an append have one stream, actor and time.
		appendAfter := after
		for e := range batch {
			if appendAfter == after {
				tenant, _, _ = e.Stream.Parts()
				of = byTenant[tenant]
				if of.types == nil {
					of = facets{stretches{}, stretches{}}
					byTenant[tenant] = of
				}
			}
			of.types.extend(e.Type, after, e)
			after = e.Position
			if e.Last {
				tenants.extend(tenant, appendAfter, e)
				of.actors.extend(e.Actor, appendAfter, e)
				appendAfter = after
			}
		}
		for tenant, s := range tenants {
			tx.loose = append(tx.loose, tenantStretches.entry(s.tail(), tenant))
			for name, s := range byTenant[tenant].types {
				tx.loose = append(tx.loose, typeStretches.entry(s.tail(), tenant, name))
			}
			for name, s := range byTenant[tenant].actors {
				tx.loose = append(tx.loose, actorStretches.entry(s.tail(), tenant, name))
			}
		}
		return nil
	},
}

// ParsePosition reads a position as callers hold it. Empty is the beginning.
func ParsePosition(text string) (events.Position, error) {
	position, err := strconv.ParseUint(text, 10, 64)
	if err != nil && text != "" {
		return 0, api.InvalidRequest.Errorf("%.40q is no position; pass one as an answer gave it", text)
	}
	return events.Position(position), nil
}

// FormatPosition is a position as callers hold it.
func FormatPosition(position events.Position) string { return strconv.FormatUint(uint64(position), 10) }

// Selects reports whether an event is one of a tenant's that a query asks for.
func Selects(tenant string, query api.EventQuery, e *events.Event) bool {
	owner, _, _ := e.Stream.Parts()
	return owner == tenant && fits(query.Type, e.Type) && fits(query.Actor, e.Actor) && overlaps(query, e.At, e.At)
}

func overlaps(query api.EventQuery, earliest, latest time.Time) bool {
	return !latest.Before(query.From) && (query.To.IsZero() || !earliest.After(query.To))
}

// Events lists the tenant's events in the order of the log.
func (t Tenant) Events(ctx context.Context, query api.EventQuery) (api.Page[events.Event], error) {
	limit, err := Limit(query.Paging)
	if err != nil {
		return api.Page[events.Event]{}, err
	}
	after, err := ParsePosition(query.After)
	if query.Cursor != "" {
		after, err = ParsePosition(query.Cursor)
	}
	if err != nil {
		return api.Page[events.Event]{}, err
	}
	prefix := tenantStretches.prefix(t.name)
	if query.Actor != "" {
		prefix = actorStretches.prefix(t.name, query.Actor)
	} else if query.Type != "" {
		prefix = typeStretches.prefix(t.name, query.Type)
	}
	return read(ctx, t.journal, t.at, func(r reader) (api.Page[events.Event], error) {
		s := search{Tenant: t, query: query, limit: limit, after: after}
		err := s.run(r, prefix)
		return s.found, err
	})
}

// search gathers one page of events.
type search struct {
	Tenant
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

func (s *search) run(r reader, prefix string) error {
	const atOnce = 256
	for {
		tails, err := r.tails(span{prefixes: []string{prefix}, after: ordinal(s.after) + afterAll}, atOnce)
		for i := 0; i < len(tails) && err == nil && s.found.Next == ""; i++ {
			err = s.scan(r.ctx, stretchAt(tails[i]))
		}
		if err != nil || s.found.Next != "" || len(tails) < atOnce {
			return err
		}
	}
}

func (s *search) scan(ctx context.Context, in stretch) error {
	s.after, s.examined = max(s.after, in.after), s.examined+1
	if !overlaps(s.query, in.earliest, in.latest) {
		s.after = in.last
	}
	for size := 32; s.after < in.last; size = min(4*size, 1024) {
		read, err := s.Log.ReadAll(ctx, s.after, size)
		if err != nil {
			return api.Unavailable.Errorf("the log cannot be read: %v", err)
		} else if len(read) == 0 {
			return errRewound
		}
		for i := 0; i < len(read) && read[i].Position <= in.last; i++ {
			if e := &read[i]; Selects(s.name, s.query, e) {
				if len(s.found.Items) == s.limit || s.bytes > maxPageBytes {
					s.found.Next = FormatPosition(s.after)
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
		s.found.Next = FormatPosition(s.after)
	}
	return nil
}
