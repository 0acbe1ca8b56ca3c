package enginetest

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
)

// Rested is an instance once it has ended, has an incident or waits for a person. Settled does not wait for workers,
// and this does.
func (n Node) Rested(id string) api.Instance {
	n.T.Helper()
	ctx, cancel := context.WithTimeout(n.T.Context(), time.Minute)
	defer cancel()
	for {
		changed := n.Service.(gate.Visitor).WorkChanged()
		found := Must(n.Instance(ctx, id))
		if found.Status != api.StatusRunning || len(found.WorkItems) > 0 {
			return found
		}
		select {
		case <-changed:
		case <-ctx.Done():
			n.T.Fatalf("instance %s is still at %v", id, found.Active)
		}
	}
}
