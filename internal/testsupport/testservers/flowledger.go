package testservers

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const mainPackage = "github.com/flowledger/flowledger/cmd/flowledger"

// Flowledger builds the program, and gives its path.
func Flowledger(t testing.TB) string {
	// Go's test cache does not see what another process reads, but does see a folder that is listed here.
	const ownFolders = "{{with .Module}}{{if .Main}}{{$.Dir}}{{end}}{{end}}"
	for folder := range strings.Lines(goCommand(t, "list", "-buildvcs=false", "-deps", "-f", ownFolders, mainPackage)) {
		_, err := os.ReadDir(strings.TrimSpace(folder))
		must(t, err)
	}
	binary := filepath.Join(t.TempDir(), "flowledger")
	goCommand(t, "build", "-buildvcs=false", "-o", binary, mainPackage)
	return binary
}

func goCommand(t testing.TB, arguments ...string) string {
	command := exec.CommandContext(t.Context(), "go", arguments...)
	command.Stderr = t.Output()
	output, err := command.Output()
	must(t, err)
	return string(output)
}
