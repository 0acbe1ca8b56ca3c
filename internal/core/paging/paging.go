// Package paging reads limits, cursors and positions as callers give them, and walks paged lists.
package paging

import (
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

const (
	defaultLimit = 50
	// MaxLimit is the most items that a page holds.
	MaxLimit = 1000
)

// Limit checks a page's limit and gives its default.
func Limit(part api.Paging) (int, error) {
	switch {
	case part.Limit == 0:
		return defaultLimit, nil
	case part.Limit < 0 || part.Limit > MaxLimit:
		return 0, api.InvalidRequest.Errorf("the limit is %d; it must be from 1 to %d", part.Limit, MaxLimit)
	}
	return part.Limit, nil
}

// BadCursor is the refusal for a cursor that no page gave.
func BadCursor() error {
	return api.InvalidRequest.Errorf("the cursor is not one that this list gave; pass the last page's next as it is")
}

// Numbered reads the paging of a list whose cursor is a number.
func Numbered(part api.Paging) (from, limit int, err error) {
	if part.Cursor != "" {
		from, err = strconv.Atoi(part.Cursor)
		if err != nil || from < 0 {
			return 0, 0, BadCursor()
		}
	}
	limit, err = Limit(part)
	return from, limit, err
}

// ParsePosition reads a position as callers hold it. Empty is the beginning.
func ParsePosition(text string) (events.Position, error) {
	if text == "" {
		return 0, nil
	}
	position, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, api.InvalidRequest.Errorf("%.40q is no position; pass one as an answer gave it", text)
	}
	return events.Position(position), nil
}

// FormatPosition is a position as callers hold it.
func FormatPosition(position events.Position) string { return strconv.FormatUint(uint64(position), 10) }

// Each calls visit for every item of a paged list.
func Each[T any](fetch func(api.Paging) (api.Page[T], error), visit func(T) error) error {
	part := api.Paging{Limit: MaxLimit}
	for {
		page, err := fetch(part)
		if err != nil {
			return err
		}
		for _, item := range page.Items {
			if err := visit(item); err != nil {
				return err
			}
		}
		if page.Next == "" {
			return nil
		}
		part.Cursor = page.Next
	}
}

// All gathers every item of a paged list.
func All[T any](fetch func(api.Paging) (api.Page[T], error)) ([]T, error) {
	var all []T
	err := Each(fetch, func(item T) error {
		all = append(all, item)
		return nil
	})
	return all, err
}

// Slice gives a page of a short list that is at hand.
func Slice[T any](all []T, part api.Paging) (api.Page[T], error) {
	from, limit, err := Numbered(part)
	if err != nil {
		return api.Page[T]{}, err
	}
	rest := all[min(from, len(all)):]
	if len(rest) <= limit {
		return api.Page[T]{Items: append([]T{}, rest...)}, nil
	}
	return api.Page[T]{Items: rest[:limit], Next: strconv.Itoa(from + limit)}, nil
}
