package testservers

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// JavaEngine gives a command that runs java with one of the engines that scripts/install-activiti installs. The
// test's end kills it.
func JavaEngine(t testing.TB, engine string, arguments ...string) *exec.Cmd {
	t.Helper()
	java := program(t, "java")
	cache, err := os.UserCacheDir()
	must(t, err)
	folder := filepath.Join(cache, "flowledger", "engines")
	if _, err := os.Stat(filepath.Join(folder, "installed")); err != nil {
		missing(t, "Activiti is not installed; run scripts/install-activiti")
	}
	path := filepath.Join(folder, engine, "classes") + string(os.PathListSeparator) + filepath.Join(folder, engine, "*")
	// The older engines look into the JDK's collections.
	options := []string{"--add-opens=java.base/java.util=ALL-UNNAMED", "--add-opens=java.base/java.lang=ALL-UNNAMED"}
	return exec.CommandContext(t.Context(), java, slices.Concat(options, []string{"-cp", path}, arguments)...)
}
