package projections

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
)

// maxExamined bounds the entries that a filter looks at for one page.
const maxExamined = 20_000

// Show turns suffixes into the items of a page, with nil for those that do not belong.
type Show[T any] func(r Reader, suffixes []string) ([]*T, error)

// List reads one page of a span, once the read model has reached the source's position.
func List[T any](ctx context.Context, from Source, s Span, part api.Paging, show Show[T]) (api.Page[T], error) {
	return Read(ctx, from, func(r Reader) (api.Page[T], error) { return Page(r, s, part, show) })
}

// Page is List within a [Read].
func Page[T any](r Reader, s Span, part api.Paging, show Show[T]) (api.Page[T], error) {
	page := api.Page[T]{Items: []T{}}
	limit, err := paging.Limit(part)
	if err != nil {
		return page, err
	}
	cursor, err := base64.RawURLEncoding.DecodeString(part.Cursor)
	if err != nil {
		return page, paging.BadCursor()
	}
	s.After = string(cursor)
	for examined, size := 0, limit+1; examined < maxExamined; size = min(2*size, paging.MaxLimit) {
		suffixes, err := r.Suffixes(s, size)
		if err != nil {
			return page, err
		}
		items, err := show(r, suffixes)
		if err != nil {
			return page, err
		}
		for i, item := range items {
			if item != nil && len(page.Items) == limit {
				page.Next = base64.RawURLEncoding.EncodeToString([]byte(s.After))
				return page, nil
			}
			if item != nil {
				page.Items = append(page.Items, *item)
			}
			s.After = suffixes[i]
		}
		if len(suffixes) < size {
			return page, nil
		}
		examined += size
	}
	page.Next = base64.RawURLEncoding.EncodeToString([]byte(s.After))
	return page, nil
}

// Documents shows the document that each suffix leads to. Its function gives nil to leave one out.
func Documents[D, T any](keyOf func(suffix string) string, show func(*D) (*T, error)) Show[T] {
	return func(r Reader, suffixes []string) ([]*T, error) {
		keys := make([]string, len(suffixes))
		for i, suffix := range suffixes {
			keys[i] = keyOf(suffix)
		}
		documents, err := Get[D](r, keys...)
		if err != nil {
			return nil, err
		}
		items := make([]*T, len(documents))
		for i, document := range documents {
			if document == nil {
				continue
			}
			items[i], err = show(document)
			if err != nil {
				return nil, err
			}
		}
		return items, nil
	}
}

// Suffixes shows suffixes that say all there is to say.
func Suffixes[T any](show func(suffix string) T) Show[T] {
	return func(_ Reader, suffixes []string) ([]*T, error) {
		items := make([]*T, len(suffixes))
		for i, suffix := range suffixes {
			items[i] = new(show(suffix))
		}
		return items, nil
	}
}

// Fits reports whether a value passes a filter, which if empty passes all.
func Fits[T ~string](filter, value T) bool { return filter == "" || filter == value }

// Matches reports whether any of some texts holds a search, in any case.
func Matches(search string, texts ...string) bool {
	search = strings.ToLower(search)
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), search) })
}
