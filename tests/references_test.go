package tests_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/stores"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// race runs two commands whose appends are slow, so that both would decide before either had written.
func race(c *Cluster, first, second func() error) (firstErr, secondErr error) {
	c.Inject(func(call string) Fault {
		if call == "append" {
			return Stalls
		}
		return Healthy
	})
	defer c.Heal()
	var both sync.WaitGroup
	both.Go(func() { firstErr = first() })
	synctest.Wait()
	both.Go(func() { secondErr = second() })
	both.Wait()
	return firstErr, secondErr
}

func callable(nodes ...model.Node) model.Model {
	m := Chain(nodes...)
	m.Options.UsableAsActivity = true
	return m
}

func TestTwoNodesCannotCloseACycle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 2)
		c.Nodes[0].Deploy("a", callable())
		c.Nodes[0].Deploy("b", callable())
		c.Nodes[0].Save("a", callable(Call("b")))
		c.Nodes[1].Save("b", callable(Call("a")))
		first, second := race(c,
			func() error { return Failure(c.Nodes[0].Publish(t.Context(), "a")) },
			func() error { return Failure(c.Nodes[1].Publish(t.Context(), "b")) })

		OK(t, first)
		Equal(t, RefusalOf(t, second, api.InvalidDefinition).Problems[0].Code, "reference_cycle")
	})
}

func TestADeleteCannotRaceANewCallerOnAnotherNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCluster(t, 2)
		c.Nodes[0].Deploy("callee", callable())
		c.Nodes[0].Save("caller", Chain(Call("callee")))
		publish := func() error { return Failure(c.Nodes[0].Publish(t.Context(), "caller")) }
		remove := func() error {
			return c.Nodes[1].DeleteDefinition(t.Context(), api.DeleteDefinition{DefinitionID: "callee"})
		}
		published, removed := race(c, publish, remove)
		OK(t, published)
		Refused(t, removed, api.InUse)

		Must(c.Nodes[0].Retract(t.Context(), "caller"))
		c.Nodes[0].Save("caller", Chain(Call("callee"), Task("a")))
		removed, published = race(c, remove, publish)
		OK(t, removed)
		Refused(t, published, api.InvalidDefinition)
	})
}

// leasingLog lends its locks for a second.
type leasingLog struct{ events.Log }

func (l leasingLog) Lock(ctx context.Context, _ string) (context.Context, func(), error) {
	held, end := context.WithTimeout(ctx, time.Second)
	return held, end, nil
}

func TestADecisionThatOutlastsItsLockIsNotWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func(*model.Model) []model.Problem { time.Sleep(2 * time.Second); return nil }
		config := engine.Config{Log: "shared:", Views: "shared:", Logger: Quiet, Validators: []model.Validator{slow}}
		log := Must(stores.OpenLog(t.Context(), stores.Memory, "", Quiet))
		views := Must(stores.OpenViews(t.Context(), stores.Memory, "", Quiet))
		n := NodeOf(t, Must(engine.Start(config, leasingLog{log}, views)))
		n.Save("d", Chain())
		Refused(t, Failure(n.Publish(t.Context(), "d")), api.Unavailable)
		Equal(t, n.Flags("d"), "1L")
	})
}
