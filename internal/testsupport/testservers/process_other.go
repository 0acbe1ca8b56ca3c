//go:build !linux

package testservers

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// Elsewhere a server is ended only by its test's clean-up, and runs as the test's user.

func dieWithParent(*exec.Cmd, syscall.Signal) {}

func killWithChildren(parent *os.Process) { _ = parent.Kill() }

func unprivileged(testing.TB, *exec.Cmd) {}

func handOver(testing.TB, string) {}
