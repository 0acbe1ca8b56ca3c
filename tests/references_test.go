package tests

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/model"
)

// race runs two commands whose appends are slow, so that both would decide before either had written.
func (c *cluster) race(first, second func() error) (firstErr, secondErr error) {
	c.inject(func(call string) fault {
		if call == "append" {
			return stalls
		}
		return healthy
	})
	defer c.heal()
	var both sync.WaitGroup
	both.Go(func() { firstErr = first() })
	synctest.Wait()
	both.Go(func() { secondErr = second() })
	both.Wait()
	return firstErr, secondErr
}

func callable(nodes ...model.Node) model.Model {
	m := chain(nodes...)
	m.Options.UsableAsActivity = true
	return m
}

func TestTwoNodesCannotCloseACycle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t, 2)
		c.nodes[0].deploy("a", callable())
		c.nodes[0].deploy("b", callable())
		c.nodes[0].save("a", callable(call("b")))
		c.nodes[1].save("b", callable(call("a")))
		first, second := c.race(
			func() error { return failure(c.nodes[0].Publish(t.Context(), "a")) },
			func() error { return failure(c.nodes[1].Publish(t.Context(), "b")) })
		ok(t, first)
		equal(t, refusalOf(t, second, api.InvalidDefinition).Problems[0].Code, "reference_cycle")
	})
}

func TestADeleteCannotRaceANewCallerOnAnotherNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t, 2)
		c.nodes[0].deploy("callee", callable())
		c.nodes[0].save("caller", chain(call("callee")))
		publish := func() error { return failure(c.nodes[0].Publish(t.Context(), "caller")) }
		remove := func() error {
			return c.nodes[1].DeleteDefinition(t.Context(), api.DeleteDefinition{DefinitionID: "callee"})
		}
		published, removed := c.race(publish, remove)
		ok(t, published)
		refused(t, removed, api.InUse)

		must(c.nodes[0].Retract(t.Context(), "caller"))
		c.nodes[0].save("caller", chain(call("callee"), task("a")))
		removed, published = c.race(remove, publish)
		ok(t, removed)
		refused(t, published, api.InvalidDefinition)
	})
}

// leasingLog lends its locks for a second.
type leasingLog struct{ faultyLog }

func (l leasingLog) Lock(ctx context.Context, _ string) (context.Context, func(), error) {
	held, end := context.WithTimeout(ctx, time.Second)
	return held, end, nil
}

func TestADecisionThatOutlastsItsLockIsNotWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCluster(t, 0)
		slow := func(*model.Model) []model.Problem { time.Sleep(2 * time.Second); return nil }
		config := engine.Config{Log: "shared:", Views: "shared:", Logger: quiet, Validators: []model.Validator{slow}}
		opened, err := engine.Start(config, leasingLog{faultyLog{c.log, c}}, faultyViews{c.views, c})
		n := wrap(t, opened, err)
		n.save("d", chain())
		refused(t, failure(n.Publish(t.Context(), "d")), api.Unavailable)
		equal(t, n.flags("d"), "1L")
	})
}
