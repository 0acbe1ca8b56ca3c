package tests_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

var (
	localLink   = regexp.MustCompile(`\]\(([^):# ]*)(?:#([^) ]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ ([^\r\n]+)`)
	notInAnchor = regexp.MustCompile(`[^\pL\d _-]`)
)

func anchorsOf(page []byte) []string {
	return Pluck(heading.FindAllStringSubmatch(string(page), -1), func(found []string) string {
		return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-")
	})
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	for _, page := range append(Must(filepath.Glob("../docs/*.md")), Must(filepath.Glob("../*.md"))...) {
		for _, link := range localLink.FindAllStringSubmatch(string(Must(os.ReadFile(page))), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			if err != nil || link[2] != "" && !slices.Contains(anchorsOf(Must(os.ReadFile(target))), link[2]) {
				t.Errorf("%s: %s leads nowhere", page, link[0][1:])
			}
		}
	}
}
