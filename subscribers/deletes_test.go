package subscribers_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func TestAnInstanceThatStartsAsItsVersionIsDeletedIsDeletedToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 2), t.Context()
		n := c.Nodes[0]
		n.Deploy("d", Chain(Task("a")))
		n.Settled(n.Begin("d").ID)
		deleted := make(chan struct{})
		c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
			if batch[0].Type == "InstanceStarted" {
				<-deleted
			}
			return nil
		})
		go n.Begin("d")
		synctest.Wait()
		OK(t, c.Nodes[1].DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d"}))
		Pass(time.Second)
		close(deleted)
		Pass(time.Second)
		Equal(t, len(n.Feed(api.EventQuery{Type: "InstanceDeleted"})), 2)
		Equal(t, n.List(api.InstanceQuery{}), nil)
	})
}
