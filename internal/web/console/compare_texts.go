package console

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// comparedLine is a line of two texts.
type comparedLine struct {
	// Mark is "-" if only the first has it, "+" if only the second, " " if both, and "@" for lines that are left out.
	Mark, Text string
}

// compareTexts gives the lines that differ, with a few around them.
func compareTexts(first, second string) (lines []comparedLine) {
	ended := func(text string) []byte { return []byte(strings.TrimRight(text, "\n") + "\n") }
	unified := string(diff.Diff("first", ended(first), "second", ended(second)))
	_, hunks, _ := strings.Cut(unified, " @@\n")
	for line := range strings.Lines(hunks) {
		lines = append(lines, comparedLine{line[:1], strings.TrimSuffix(line[1:], "\n")})
	}
	return lines
}
