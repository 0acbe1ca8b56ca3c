// Package promisetest holds a released surface, such as routes or flags, to a checked-in list.
package promisetest

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add what is new to the lists of promises")

// Hold fails if a line of the file is not among the current ones, or the other
// way round. With -update it adds the new lines, but never drops a promise.
func Hold(t *testing.T, file string, current []string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(current, line) {
			t.Errorf("removed or changed: %s", line)
		}
	}
	for _, line := range current {
		if !*update && !slices.Contains(promised, line) {
			t.Errorf("new, and a promise once released; run with -update: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile(file, []byte(strings.Join(current, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
