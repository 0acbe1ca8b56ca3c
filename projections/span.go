package projections

import (
	"slices"

	"github.com/flowledger/flowledger/projections/sorted"
)

// Span is a stretch of one or more lists whose suffixes sort alike.
type Span struct {
	Prefixes []string
	// After is the suffix to go on from, in the direction of reading.
	After   string
	Reverse bool
	// Trim, if set, cuts suffixes so that several count as one. It suits only reverse reading.
	Trim func(suffix string) string
	// Extra are suffixes that belong to the span without being in a list.
	Extra []string
}

// Under is the span of one list's entries with a prefix, lowest first.
func Under(prefix string) Span { return Span{Prefixes: []string{prefix}} }

func (s Span) suffixOf(entry, prefix string) string {
	if s.Trim != nil {
		return s.Trim(entry[len(prefix):])
	}
	return entry[len(prefix):]
}

// precedes reports whether a comes before b in the direction of reading.
func (s Span) precedes(a, b string) bool { return a != b && (a < b) != s.Reverse }

func (s Span) rangeOf(prefix, after string, limit int) Range {
	all := Range{From: prefix, To: prefix + sorted.AfterAll, Reverse: s.Reverse, Limit: limit}
	switch {
	case after == "":
	case s.Reverse:
		all.To = prefix + after
	default:
		all.From = prefix + after + "\x00"
	}
	return all
}

// Suffixes gives the next suffixes of all the span's lists together, each once.
func (r Reader) Suffixes(s Span, limit int) ([]string, error) {
	// Most of a person's many lists are short, so each is first asked for a share of the limit.
	share := min(limit, 2*limit/max(1, len(s.Prefixes))+2)
	passed := func(suffix string) bool { return s.After != "" && !s.precedes(s.After, suffix) }
	merged := slices.DeleteFunc(slices.Clone(s.Extra), passed)
	open, from := s.Prefixes, slices.Repeat([]string{s.After}, len(s.Prefixes))
	for ; len(open) > 0; share = limit {
		ranges := make([]Range, len(open))
		for i, prefix := range open {
			ranges[i] = s.rangeOf(prefix, from[i], share)
		}
		found, err := r.scan(ranges)
		if err != nil {
			return nil, err
		}
		for i, entries := range found {
			for _, entry := range entries {
				merged = append(merged, s.suffixOf(entry, open[i]))
			}
		}
		slices.Sort(merged)
		merged = slices.Compact(merged)
		if s.Reverse {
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
			last := s.suffixOf(entries[share-1], asked[i])
			if len(merged) < limit || s.precedes(last, merged[len(merged)-1]) {
				open, from = append(open, asked[i]), append(from, last)
			}
		}
	}
	return merged[:min(limit, len(merged))], nil
}

func (r Reader) scan(ranges []Range) ([][]string, error) {
	found, checkpoint, err := r.projector.config.Views.Scan(r.ctx, r.projector.space, ranges)
	if err != nil {
		return nil, unavailable(err)
	}
	if !r.IsCurrent(checkpoint) {
		return nil, ErrRewound
	}
	return found, nil
}
