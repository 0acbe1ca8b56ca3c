package enginetest

import (
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/internal/engine"
)

// NodeWith starts one more node, with a clock of its own. A day on such a clock passes at once, whereas [Pass] would
// have every node poll its way through it.
func (c *Cluster) NodeWith(clock repository.Clock) Node {
	config := engine.Config{Log: "shared:", Views: "shared:", Logger: Quiet, FileStore: c.Files, Clock: clock}
	return NodeOf(c.T, Must(engine.Start(config, faultyLog{c.Log, c}, faultyViews{c.Views, c})))
}
