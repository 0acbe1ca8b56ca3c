package tests_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

const module = "github.com/flowledger/flowledger"

// linked gives what a template of `go list` says of each package outside the standard library that others import.
func linked(t *testing.T, cgo, template string, packages ...string) []string {
	t.Helper()
	arguments := []string{"list", "-deps", "-f", "{{if not .Standard}}" + template + "{{end}}"}
	list := exec.Command("go", append(arguments, packages...)...)
	list.Dir, list.Stderr = "..", t.Output()
	// The tests' own flags, such as -race, are no part of the build in question.
	list.Env = append(os.Environ(), "CGO_ENABLED="+cgo, "GOFLAGS=-buildvcs=false")
	output, err := list.Output()
	OK(t, err)
	return slices.Compact(slices.Sorted(strings.FieldsSeq(string(output))))
}

func TestAClientProgramLinksNoStoreDriver(t *testing.T) {
	imports := linked(t, "0", "{{.ImportPath}}", "./client", "./api", "./model", "./flow")
	if !slices.Contains(imports, module+"/client") {
		t.Fatalf("the list lacks the client itself: %q", imports)
	}
	for _, path := range imports {
		for _, driver := range []string{"internal/stores", "pebble", "pgx", "redis", "EventStore", "grpc", "sqlite"} {
			if strings.Contains(path, driver) {
				t.Errorf("it links %s", path)
			}
		}
	}
}

// Go turns cgo on wherever it finds a C compiler, and no module can turn it off.
// Pebble then takes C for two things that it otherwise does in Go. Nothing else may.
func TestTheProgramNeedsNoCgo(t *testing.T) {
	const usingCgo = "{{if .CgoFiles}}{{.ImportPath}}{{end}}"
	Equal(t, linked(t, "0", usingCgo, "./cmd/flowledger"), nil)
	Equal(t, linked(t, "1", usingCgo, "./cmd/flowledger"),
		[]string{"github.com/DataDog/zstd", "github.com/cockroachdb/pebble/v2/internal/manual"})
}
