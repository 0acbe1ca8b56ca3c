// Package java_test runs the tests of clients/java against a server built from this checkout.
package java_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

const sources = "../../clients/java"

func TestTheJavaClientPassesItsTests(t *testing.T) {
	repository := installedRepository(t)
	maven := exec.CommandContext(t.Context(), "mvn", "--batch-mode", "--offline", "-Dmaven.repo.local="+repository, "test")
	maven.Dir = copySources(t)
	maven.Env = append(os.Environ(), "FLOWLEDGER_BINARY="+testservers.Flowledger(t),
		"MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	output, err := maven.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\nMaven failed: %v; if it lacks an artifact, run scripts/install-java-client", output, err)
	}
	for line := range strings.Lines(string(output)) {
		if strings.Contains(line, "Tests run:") || strings.Contains(line, "Total time:") {
			t.Log(strings.TrimSpace(line))
		}
	}
}

// installedRepository gives the folder of all that Maven needs, or ends the test.
func installedRepository(t *testing.T) string {
	if testing.Short() {
		t.Skip("-short runs no Maven")
	}
	missing := t.Skip
	if os.Getenv("CI") == "true" {
		missing = t.Fatal
	}
	if _, err := exec.LookPath("mvn"); err != nil {
		missing("Maven is not installed")
	}
	// The script's own rule, which on macOS is not that of os.UserCacheDir.
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(Must(os.UserHomeDir()), ".cache")
	}
	tools := filepath.Join(cache, "flowledger", "java-client")
	if _, err := os.Stat(filepath.Join(tools, "installed")); err != nil {
		missing("the Java client's libraries are not installed; run scripts/install-java-client")
	}
	return filepath.Join(tools, "repository")
}

// copySources keeps Maven's output out of the checkout. Reading the files also tells Go's test cache of them.
func copySources(t *testing.T) string {
	copied, files := filepath.Join(t.TempDir(), "clients", "java"), os.DirFS(sources)
	OK(t, fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "target":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(copied, path), 0o700)
		}
		return os.WriteFile(filepath.Join(copied, path), Must(fs.ReadFile(files, path)), 0o600)
	}))
	return copied
}
