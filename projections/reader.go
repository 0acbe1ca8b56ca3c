package projections

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// patience is how long a query waits for its read model.
const patience = 5 * time.Second

// reader reads a space, and fails with errRewound if that does not hold what the projector has written.
type reader struct {
	*Projector
	ctx   context.Context
	least events.Position
}

// read runs a query once the read model has reached a position. It answers Unavailable rather than something out of
// date.
func read[T any](
	ctx context.Context, p *Projector, at events.Position, query func(reader) (T, error),
) (result T, err error) {
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for err = p.progress.Await(waiting, at); err == nil; {
		result, err = query(reader{p, ctx, events.Position(p.floor.Load())})
		if !errors.Is(err, errRewound) {
			return result, err
		}
		err = p.progress.AwaitRound(waiting)
		if err == nil {
			err = p.progress.Await(waiting, at)
		}
	}
	if failure := p.progress.Failure(); failure != nil {
		return result, unavailable(failure)
	}
	return result, api.Unavailable.Errorf("the read model %q is still catching up with the log; try again shortly", p.name)
}

func unavailable(cause error) error {
	return api.Unavailable.Errorf("the read models cannot be reached: %v", cause)
}

func (r reader) check(checkpoint string, err error) error {
	if err != nil {
		return unavailable(err)
	}
	if position, ours := r.positionOf(checkpoint); !ours || position < r.least {
		return errRewound
	}
	return nil
}

// get reads documents. One that does not exist is nil.
func get[T any](r reader, keys ...string) ([]*T, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	stored, checkpoint, err := r.views.Get(r.ctx, r.name, keys)
	if err := r.check(checkpoint, err); err != nil {
		return nil, err
	}
	documents := make([]*T, len(keys))
	for i, data := range stored {
		if data == nil {
			continue
		}
		if err := json.Unmarshal(data, &documents[i]); err != nil {
			return nil, fmt.Errorf("view %q is damaged; rebuild the views: %w", keys[i], err)
		}
	}
	return documents, nil
}

// span is a stretch of one or more lists whose tails sort alike.
type span struct {
	prefixes []string
	// after is the tail to go on from, in the direction of reading.
	after   string
	reverse bool
	// stem, if set, cuts tails so that several count as one. It suits only reverse reading.
	stem func(tail string) string
	// extra are tails that belong to the span without being in a list.
	extra []string
}

func (s span) tailOf(entry, prefix string) string {
	if s.stem != nil {
		return s.stem(entry[len(prefix):])
	}
	return entry[len(prefix):]
}

// tails gives the next tails of all the lists together, each once.
func (r reader) tails(s span, limit int) ([]string, error) {
	// Most of a person's many lists are short, so each is first asked for a share of the limit.
	share := min(limit, 2*limit/max(1, len(s.prefixes))+2)
	merged := slices.DeleteFunc(slices.Clone(s.extra),
		func(tail string) bool { return s.after != "" && (tail == s.after || tail < s.after != s.reverse) })
	for open, from := s.prefixes, slices.Repeat([]string{s.after}, len(s.prefixes)); len(open) > 0; share = limit {
		ranges := make([]Range, len(open))
		for i, prefix := range open {
			ranges[i] = s.rangeOf(prefix, from[i], share)
		}
		found, checkpoint, err := r.views.Scan(r.ctx, r.name, ranges)
		if err := r.check(checkpoint, err); err != nil {
			return nil, err
		}
		for i, entries := range found {
			for _, entry := range entries {
				merged = append(merged, s.tailOf(entry, open[i]))
			}
		}
		slices.Sort(merged)
		merged = slices.Compact(merged)
		if s.reverse {
			slices.Reverse(merged)
		}
		merged = merged[:min(limit, len(merged))]

		// A list is read on if it was cut short before the end of the page.
		asked := open
		open, from = nil, nil
		for i, entries := range found {
			if len(entries) < share {
				continue
			}
			last := s.tailOf(entries[share-1], asked[i])
			if end := merged[len(merged)-1]; len(merged) < limit || last != end && last < end != s.reverse {
				open, from = append(open, asked[i]), append(from, last)
			}
		}
	}
	return merged[:min(limit, len(merged))], nil
}

func (s span) rangeOf(prefix, after string, limit int) Range {
	all := Range{From: prefix, To: prefix + afterAll, Reverse: s.reverse, Limit: limit}
	switch {
	case after == "":
	case s.reverse:
		all.To = prefix + after
	default:
		all.From = prefix + after + "\x00"
	}
	return all
}

const (
	defaultLimit = 50
	// MaxLimit is the most items that a page holds.
	MaxLimit = 1000
	// maxExamined bounds the entries that a filter looks at for one page.
	maxExamined = 20_000
)

// Limit checks a page's limit and gives its default.
func Limit(paging api.Paging) (int, error) {
	switch {
	case paging.Limit == 0:
		return defaultLimit, nil
	case paging.Limit < 0 || paging.Limit > MaxLimit:
		return 0, api.InvalidRequest.Errorf("the limit is %d; it must be from 1 to %d", paging.Limit, MaxLimit)
	}
	return paging.Limit, nil
}

// BadCursor is the refusal for a cursor that no page gave.
func BadCursor() error {
	return api.InvalidRequest.Errorf("the cursor is not one that this list gave; pass the last page's next as it is")
}

// page reads one page of a span. Show turns tails into items, with nil for those that do not belong.
func page[T any](r reader, s span, paging api.Paging, show func(tails []string) ([]*T, error)) (api.Page[T], error) {
	result := api.Page[T]{Items: []T{}}
	limit, err := Limit(paging)
	if err != nil {
		return result, err
	}
	cursor, err := base64.RawURLEncoding.DecodeString(paging.Cursor)
	if err != nil {
		return result, BadCursor()
	}
	s.after = string(cursor)
	for examined, size := 0, limit+1; examined < maxExamined; size = min(2*size, MaxLimit) {
		tails, err := r.tails(s, size)
		if err != nil {
			return result, err
		}
		items, err := show(tails)
		if err != nil {
			return result, err
		}
		for i, item := range items {
			if item != nil && len(result.Items) == limit {
				result.Next = base64.RawURLEncoding.EncodeToString([]byte(s.after))
				return result, nil
			} else if item != nil {
				result.Items = append(result.Items, *item)
			}
			s.after = tails[i]
		}
		examined += size
		if len(tails) < size {
			return result, nil
		}
	}
	result.Next = base64.RawURLEncoding.EncodeToString([]byte(s.after))
	return result, nil
}

// list reads one page of documents, each of which show turns into an item or leaves out.
func list[D, T any](
	r reader, s span, paging api.Paging, keyOf func(tail string) string, show func(*D) (*T, error),
) (api.Page[T], error) {
	return page(r, s, paging, func(tails []string) ([]*T, error) {
		keys := make([]string, len(tails))
		for i, tail := range tails {
			keys[i] = keyOf(tail)
		}
		documents, err := get[D](r, keys...)
		items := make([]*T, len(documents))
		for i := 0; i < len(documents) && err == nil; i++ {
			if documents[i] != nil {
				items[i], err = show(documents[i])
			}
		}
		return items, err
	})
}

// Each calls visit for every item of a paged list.
func Each[T any](fetch func(api.Paging) (api.Page[T], error), visit func(T) error) error {
	for paging := (api.Paging{Limit: MaxLimit}); ; {
		found, err := fetch(paging)
		for i := 0; i < len(found.Items) && err == nil; i++ {
			err = visit(found.Items[i])
		}
		paging.Cursor = found.Next
		if err != nil || found.Next == "" {
			return err
		}
	}
}

// All gathers every item of a paged list.
func All[T any](fetch func(api.Paging) (api.Page[T], error)) (all []T, err error) {
	err = Each(fetch, func(item T) error { all = append(all, item); return nil })
	return all, err
}
