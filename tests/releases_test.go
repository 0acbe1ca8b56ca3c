package tests_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// promisedLists are kept true by tests of their own. Each release has left a copy of them in testdata/releases.
var promisedLists = []string{
	"testdata/exported.txt", "../cmd/flowledger/testdata/commands.list", "../internal/web/httpapi/testdata/routes.txt",
}

func linesOf(path string) []string {
	return strings.FieldsFunc(string(Must(os.ReadFile(path))), func(r rune) bool { return r == '\n' || r == '\r' })
}

func TestEveryNameFlagAndRouteOfEveryReleaseIsStillThere(t *testing.T) {
	releases := Must(filepath.Glob("testdata/releases/*"))
	Equal(t, len(releases) >= 3, true)
	for _, list := range promisedLists {
		now := slices.Sorted(slices.Values(linesOf(list)))
		for _, release := range releases {
			for _, promise := range linesOf(filepath.Join(release, filepath.Base(list))) {
				if _, isKept := slices.BinarySearch(now, promise); !isKept {
					t.Errorf("%s promised: %s", filepath.Base(release), promise)
				}
			}
		}
	}
}

func TestTheFirstReleasesEmbeddingExampleRunsUnchanged(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	output, err := exec.Command("go", "test", "-vet=off", "-v", "./testdata/releases/0.1.0/embedding").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: Example") {
		t.Errorf("%v: %s", err, output)
	}
}
