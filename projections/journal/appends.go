package journal

import (
	"context"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

// Append is the events of one command, in order.
type Append = []events.Event

// LatestAppends lists, newest first, the whole appends that hold an event which the query asks for, and that keep
// accepts. A page ends early, with a cursor, when much has been looked through. It ignores query.After.
func (v View) LatestAppends(
	ctx context.Context, query api.EventQuery, keep func(Append) bool,
) (api.Page[Append], error) {
	limit, err := paging.Limit(query.Paging)
	if err != nil {
		return api.Page[Append]{}, err
	}
	before, err := paging.ParsePosition(query.Cursor)
	if err != nil {
		return api.Page[Append]{}, err
	}
	return projections.Read(ctx, v.Source, func(r projections.Reader) (api.Page[Append], error) {
		s := backSearch{View: v, query: query, keep: keep, limit: limit, before: before}
		err := s.run(ctx, r)
		return s.found, err
	})
}

// backSearch gathers one page of appends. The log reads only forwards, so it goes back a stretch at a time.
type backSearch struct {
	View
	query api.EventQuery
	keep  func(Append) bool
	limit int
	// before is the position from which on the log has been searched, or 0 at its head.
	before          events.Position
	examined, bytes int
	found           api.Page[Append]
}

// maxExaminedBack is lower than maxEventsExamined, since a person waits for the page.
const maxExaminedBack = 50_000

func (s *backSearch) run(ctx context.Context, r projections.Reader) error {
	const atOnce = 128
	rest := projections.Span{Prefixes: []string{s.prefixFor(s.query)}}
	if s.before > 0 {
		// Stretches are in the order of their ends, so the one in which the cursor lies comes after it.
		rest.After = sorted.Number(s.before)
		around, err := r.Suffixes(rest, 1)
		if err != nil {
			return err
		}
		if len(around) > 0 {
			rest.After = around[0] + sorted.AfterAll
		}
	}
	for rest.Reverse = true; ; {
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
		rest.After = suffixes[atOnce-1]
	}
}

func (s *backSearch) scan(ctx context.Context, in stretch) error {
	if s.examined > maxExaminedBack {
		s.found.Next = paging.FormatPosition(in.last + 1)
		return nil
	}
	s.examined++
	if s.before > 0 {
		in.last = min(in.last, s.before-1)
	}
	if in.last <= in.after || !overlaps(s.query, in.earliest, in.latest) {
		return nil
	}
	// One more than fits shows that there is a next page.
	latest, err := s.latestIn(ctx, in, s.limit-len(s.found.Items)+1)
	if err != nil {
		return err
	}
	for _, whole := range slices.Backward(latest) {
		if len(s.found.Items) == s.limit || s.bytes > maxPageBytes {
			s.found.Next = paging.FormatPosition(whole[len(whole)-1].Position + 1)
			return nil
		}
		s.found.Items, s.bytes = append(s.found.Items, whole), s.bytes+events.Size(whole)
	}
	return nil
}

// latestIn gives the last few wanted appends that begin by the end of a stretch, oldest first.
func (s *backSearch) latestIn(ctx context.Context, in stretch, most int) (latest []Append, err error) {
	selected := func(e events.Event) bool { return Selects(s.Tenant, s.query, &e) }
	for after, size := in.after, 32; after < in.last; size = min(4*size, 1024) {
		read, err := s.Log().ReadAll(ctx, after, size)
		if err != nil {
			return nil, api.Unavailable.Errorf("the log cannot be read: %v", err)
		} else if len(read) == 0 {
			return nil, projections.ErrRewound
		}
		for len(read) > 0 && after < in.last {
			length := 1 + slices.IndexFunc(read[:len(read)-1], isLast)
			if length == 0 {
				length = len(read)
			}
			one := read[:length:length]
			// The stretch of a type begins with an event of that type, wherever in its append that is.
			beginsInside := after == in.after && s.query.Type != ""
			read, after, s.examined = read[length:], one[length-1].Position, s.examined+length
			if one[0].Position > in.last || !slices.ContainsFunc(one, selected) {
				continue
			}
			if beginsInside {
				one, err = s.completed(ctx, one)
				if err != nil {
					return nil, err
				}
			}
			if s.keep(one) {
				latest = append(latest[max(0, len(latest)-most+1):], one)
			}
		}
	}
	return latest, nil
}

func isLast(e events.Event) bool { return e.Last }

// completed gives a whole append from its end.
func (s *backSearch) completed(ctx context.Context, end Append) (Append, error) {
	const step = 64
	for end[0].Revision > 0 {
		from := max(0, end[0].Revision-step)
		earlier, err := s.Log().ReadStream(ctx, end[0].Stream, from, end[0].Revision-from)
		if err != nil {
			return nil, api.Unavailable.Errorf("the log cannot be read: %v", err)
		} else if len(earlier) == 0 {
			return nil, projections.ErrRewound
		}
		for i, e := range slices.Backward(earlier) {
			if e.Last {
				return slices.Concat(earlier[i+1:], end), nil
			}
		}
		end = slices.Concat(earlier, end)
	}
	return end, nil
}
