package enginetest

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/projections"
)

// Cluster is several nodes on one log and one store of views, both real and in memory, with faults in between.
type Cluster struct {
	T     testing.TB
	Log   events.Log
	Views projections.Views
	Files blobs.Store
	Nodes []Node
	// Reads counts the reads of streams.
	Reads atomic.Int64

	// faults, if set, is asked before each call to a store, and appends before each append.
	faults  atomic.Pointer[func(call string) Fault]
	appends atomic.Pointer[func(context.Context, []events.Event) error]
	logged  lockedBuffer
	// receiver, if set, gets the nodes' requests in place of the network.
	receiver http.Handler
}

// NewCluster starts some nodes.
func NewCluster(t testing.TB, size int) *Cluster { return NewClusterWithReceiver(t, size, nil) }

// NewClusterWithReceiver starts nodes whose requests all go to a handler, with the faults of the call "send".
func NewClusterWithReceiver(t testing.TB, size int, receiver http.Handler) *Cluster {
	c := &Cluster{
		receiver: receiver,
		T:        t, Nodes: make([]Node, size),
		Log:   Must(stores.OpenLog(t.Context(), stores.Memory, "", Quiet)),
		Views: Must(stores.OpenViews(t.Context(), stores.Memory, "", Quiet)),
		Files: Must(stores.OpenFiles(t.Context(), stores.Memory, "", "")),
	}
	t.Cleanup(func() { OK(t, errors.Join(c.Log.Close(), c.Views.Close())) })
	for i := range size {
		c.Restart(i)
	}
	return c
}

// Restart replaces a node by one that remembers nothing.
func (c *Cluster) Restart(i int) {
	if c.Nodes[i].Engine != nil {
		OK(c.T, c.Nodes[i].Close())
	}
	config := engine.Config{
		Log: "shared:", Views: "shared:", FileStore: faultyFiles{c.Files, c},
		AdminToken: RootToken, SecretKey: "the-secret-key-that-the-nodes-of-tests-share",
		Logger: slog.New(slog.NewTextHandler(&c.logged, nil)), Outbound: []string{"127.0.0.1"}, DrainTime: time.Millisecond,
	}
	if c.receiver != nil {
		config.Network = faultyNetwork{c}
	}
	c.Nodes[i] = NodeOf(c.T, Must(engine.Start(config, faultyLog{c.Log, c}, faultyViews{c.Views, c})))
}

// Logged is all that the nodes have logged.
func (c *Cluster) Logged() string {
	c.logged.mu.Lock()
	defer c.logged.mu.Unlock()
	return c.logged.text.String()
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

// Pass lets time pass in a synctest bubble, and waits until everything has come to rest.
func Pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}
