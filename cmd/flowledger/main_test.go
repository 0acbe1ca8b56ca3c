package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/flowledger/flowledger/examples"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"flowledger": main}) }

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// Each script runs the real program, with a port of its own and a copy of the examples.
func runScripts(t *testing.T, dir string) {
	if testing.Short() {
		t.Skip("starts servers")
	}
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("FLOWLEDGER_LISTEN", "127.0.0.1:"+testservers.FreePort(t))
			env.Setenv("TZ", "UTC")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.CopyFS(filepath.Join(env.WorkDir, "examples"), examples.Files)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "capture": capture, "private": private},
	})
}

// exits CODE PROGRAM ARGS... runs a program that must end with that code.
func exits(script *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](script.Exec(args[1], args[2:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		script.Fatalf("the exit code is %d", code)
	}
}

// capture NAME PATTERN sets a variable to the pattern's group in the last output.
func capture(script *testscript.TestScript, _ bool, args []string) {
	found := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(script.ReadFile("stdout"))
	if found == nil {
		script.Fatalf("the output has no %s", args[1])
	}
	script.Setenv(args[0], found[1])
}

// private FILE holds that only its owner can read it.
func private(script *testscript.TestScript, _ bool, args []string) {
	info, err := os.Stat(script.MkAbs(args[0]))
	script.Check(err)
	if info.Mode().Perm() != 0o600 {
		script.Fatalf("its mode is %v", info.Mode())
	}
}
