// Package testservers starts real Redis and PostgreSQL servers for tests, on
// free loopback ports. Without the program a test is skipped; with CI=true it fails.
package testservers

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"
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
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		select {
		case <-p.exited:
			// What a killed server held may take a moment to be free.
			p.running = nil
			time.Sleep(200 * time.Millisecond)
		default:
		}
		if p.running == nil {
			output.Reset()
			p.launch(&output)
		}
		if p.ready() == nil {
			return
		}
	}
	p.stop()
	p.t.Fatalf("the server did not start: %s", &output)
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

func missing(t testing.TB, program string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", program)
	}
	t.Skipf("%s is not installed", program)
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
