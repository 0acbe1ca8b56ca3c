package main

import (
	"fmt"
	"sync"
	"time"
)

// progress tells of long work on standard error: on a terminal in one line
// that it rewrites, elsewhere in a line every few seconds. Short work shows nothing.
type progress struct {
	cli      *cli
	terminal bool
	mutex    sync.Mutex
	last     time.Time
	showing  bool
}

func (c *cli) progress() *progress {
	_, terminal := terminalOf(c.err)
	return &progress{cli: c, terminal: terminal, last: time.Now()}
}

func (p *progress) report(format string, args ...any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch waited := time.Since(p.last); {
	case p.terminal && waited > 150*time.Millisecond:
		fmt.Fprint(p.cli.err, "\r\x1b[K"+escapeControls(fmt.Sprintf(format, args...)))
		p.showing = true
	case waited > 2*time.Second:
		p.cli.note(format, args...)
	default:
		return
	}
	p.last = time.Now()
}

// every calls report now and then, for work that gives no sign of its own, until stop is called.
func (p *progress) every(report func()) (stop func()) {
	stopped := make(chan struct{})
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(250 * time.Millisecond):
				report()
			}
		}
	})
	return func() { close(stopped); reporter.Wait(); p.clear() }
}

// waiting shows for how long some work has run.
func (p *progress) waiting(what string) (stop func()) {
	began := time.Now()
	return p.every(func() { p.report("%s: %v", what, time.Since(began).Round(time.Second)) })
}

func (p *progress) clear() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.showing {
		fmt.Fprint(p.cli.err, "\r\x1b[K")
		p.showing = false
	}
}

// meter is a writer that only reports how much has gone through it.
type meter struct {
	*progress
	what  string
	bytes int
}

func (m *meter) Write(p []byte) (int, error) {
	m.bytes += len(p)
	m.report("%s: %.1f MiB", m.what, float64(m.bytes)/(1<<20))
	return len(p), nil
}
