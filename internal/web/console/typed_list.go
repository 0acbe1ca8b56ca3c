package console

import (
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
)

// list reads a control in which a list is typed, each member once. A line that is one of the known members stays whole,
// since a name that came from elsewhere may hold a comma.
func (v *visit) list(name string, known ...string) (members []string) {
	for line := range strings.Lines(v.form.Get(name)) {
		parts := []string{strings.TrimSpace(line)}
		if !slices.Contains(known, parts[0]) {
			parts = values.SplitList(line)
		}
		for _, part := range parts {
			if !slices.Contains(members, part) {
				members = append(members, part)
			}
		}
	}
	return members
}
