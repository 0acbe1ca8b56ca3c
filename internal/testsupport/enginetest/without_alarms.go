package enginetest

import (
	"time"

	"github.com/flowledger/flowledger/internal/engine"
)

// NodeWithoutAlarms starts one more node, on which no time comes due by itself. What it does can then race with what
// the others' alarms do.
func (c *Cluster) NodeWithoutAlarms() Node {
	config := engine.Config{Log: "shared:", Views: "shared:", Logger: Quiet, FileStore: c.Files, Clock: silentClock{}}
	return NodeOf(c.T, Must(engine.Start(config, faultyLog{c.Log, c}, faultyViews{c.Views, c})))
}

type silentClock struct{}

func (silentClock) Now() time.Time                  { return time.Now() }
func (silentClock) WakeAt(time.Time, func()) func() { return func() {} }
