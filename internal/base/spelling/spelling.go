// Package spelling finds the name that was meant.
package spelling

import (
	"fmt"
	"strings"
)

// Nearest gives the known name that is fewest edits away, if it shares at least half its letters.
func Nearest(name string, known []string) (best string) {
	written := []rune(strings.ToLower(fmt.Sprintf("%.60s", name)))
	least := len(written) + 1
	for _, candidate := range known {
		edits := distance(written, []rune(strings.ToLower(candidate)))
		if edits < least && 2*edits <= max(len(written), len(candidate)) {
			best, least = candidate, edits
		}
	}
	return best
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-2][j-2])
			default:
				rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1])
			}
		}
	}
	return rows[len(a)][len(b)]
}
