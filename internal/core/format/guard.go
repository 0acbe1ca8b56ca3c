// Package format keeps a node and its log in step: it raises the log's format before writing what needs more, and
// stops the node when another has raised it past this release.
package format

import (
	"context"
	"sync/atomic"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Guard is one node's.
type Guard struct {
	log  events.Log
	stop func(cause error)
	// reached is a format that the log is known to have reached.
	reached atomic.Int64
	tooNew  atomic.Pointer[api.Error]
}

// NewGuard makes a guard that calls stop, once, when it finds the log too new.
func NewGuard(log events.Log, stop func(cause error)) *Guard {
	g := &Guard{log: log, stop: stop}
	g.reached.Store(events.FirstFormat)
	return g
}

// Require raises the log's format, if it is lower.
func (g *Guard) Require(ctx context.Context, format int) error {
	if int64(format) <= g.reached.Load() {
		return nil
	}
	if err := g.log.RaiseFormat(ctx, format); err != nil {
		return err
	}
	g.reached.Store(int64(format))
	return nil
}

// Check reads the log's format, and stops the node if that is too new. Whatever this release cannot read is a reason
// to check: a later one raises the format before it writes.
func (g *Guard) Check(ctx context.Context) error {
	format, err := g.log.Format(ctx)
	if err != nil {
		return api.Unavailable.Errorf("the log cannot be reached: %v", err)
	}
	if format <= events.FormatVersion {
		return nil
	}
	refusal := api.Unavailable.Errorf("a later release has raised the log to format %d, and this one reads up to "+
		"format %d, so this node has stopped; upgrade Flowledger", format, events.FormatVersion)
	if g.tooNew.CompareAndSwap(nil, refusal) {
		g.stop(refusal)
	}
	return refusal
}

// Stopped is the refusal of a node that has found the log too new, and nil for any other.
func (g *Guard) Stopped() error {
	if refusal := g.tooNew.Load(); refusal != nil {
		return refusal
	}
	return nil
}
