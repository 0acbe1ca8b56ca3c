// Package testservers starts real servers for tests, on free loopback ports. A test
// is skipped under -short, and without the program, unless CI=true makes that a failure.
package testservers

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/flowledger/flowledger/internal/base/retry"
)

// process is a server that can be killed and started again.
type process struct {
	t       testing.TB
	command func() *exec.Cmd
	ready   func() error
	// quit ends the server at once, yet lets it free what the system would not.
	quit syscall.Signal

	running *exec.Cmd
	exited  chan struct{}
}

// Start starts a killed server again, on the same port and data, and waits until it answers.
func (p *process) Start() {
	p.t.Helper()
	var output bytes.Buffer
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	err := retry.Until(ctx, retry.Pauses(100*time.Millisecond), func() error {
		select {
		case <-p.exited: // What a killed server held may take a moment to be free.
			p.running = nil
		default:
		}
		if p.running == nil {
			output.Reset()
			p.launch(&output)
		}
		return p.ready()
	})
	if err != nil {
		p.stop()
		p.t.Fatalf("the server did not start: %s", &output)
	}
}

func (p *process) launch(output *bytes.Buffer) {
	cmd, started, exited := p.command(), make(chan error), make(chan struct{})
	cmd.Stdout, cmd.Stderr = output, output
	dieWithParent(cmd, p.quit)
	go func() {
		// The child is signalled when the thread that started it ends.
		runtime.LockOSThread()
		defer close(exited)
		started <- cmd.Start()
		_ = cmd.Wait()
	}()
	if err := <-started; err != nil {
		p.t.Fatal(err)
	}
	p.running, p.exited = cmd, exited
}

// Kill ends the server with SIGKILL.
func (p *process) Kill() {
	if p.running != nil {
		killWithChildren(p.running.Process)
		<-p.exited
		p.running, p.exited = nil, nil
	}
}

func (p *process) stop() {
	if p.running != nil && p.running.Process.Signal(p.quit) == nil {
		<-p.exited
		p.running = nil
	}
	p.Kill()
}

// program finds the first of some paths or names that can be run, or ends the test.
func program(t testing.TB, candidates ...string) string {
	t.Helper()
	name := filepath.Base(candidates[0])
	if testing.Short() {
		t.Skipf("-short starts no %s", name)
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	missing(t, name+" is not installed")
	return ""
}

// missing skips a test that lacks a program. In CI it fails.
func missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}

// serverDir makes a folder that another user can be given, as one of t.TempDir cannot.
func serverDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "flowledger-server-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
