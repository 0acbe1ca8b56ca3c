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
	"../internal/web/scim/testdata/scim-routes.txt",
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
			if strings.HasSuffix(release, "0.1.0") && strings.Contains(list, "scim") {
				continue // It had none.
			}
			for _, promise := range linesOf(filepath.Join(release, filepath.Base(list))) {
				if _, isKept := slices.BinarySearch(now, promise); !isKept {
					t.Errorf("%s promised: %s", filepath.Base(release), promise)
				}
			}
		}
	}
}

func TestEachReleasesEmbeddingExampleRunsUnchanged(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("builds programs")
	}
	examples := Pluck(Must(filepath.Glob("testdata/releases/*/embedding")), func(dir string) string { return "./" + dir })
	output, err := exec.Command("go", append([]string{"test", "-vet=off", "-v"}, examples...)...).CombinedOutput()
	if err != nil || len(examples) < 2 || strings.Count(string(output), "--- PASS: Example") < len(examples) {
		t.Errorf("%v: %s", err, output)
	}
}
