package tests_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/anishathalye/porcupine"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

// operation is a call, with how it changes a state and what it should answer in it.
type operation[S comparable] struct {
	send  func(n Node) string
	model func(before S) (after S, answer string)
}

// checkLinearizable sends operations from six clients to two nodes at once, and
// looks for an order in which they would have given the same answers one by one.
func checkLinearizable[S comparable](
	t *testing.T, c *Cluster, initial S, pick func(random *rand.Rand, client, step int) operation[S],
) {
	var clock atomic.Int64
	var clients sync.WaitGroup
	const count, steps = 6, 25
	history := make([]porcupine.Operation, count*steps)
	for client := range count {
		clients.Go(func() {
			random := rand.New(rand.NewPCG(uint64(client), 0))
			for step := range steps {
				op, called := pick(random, client, step), clock.Add(1)
				answer := op.send(c.Nodes[client%2])
				history[client*steps+step] = porcupine.Operation{
					ClientId: client, Input: op, Call: called, Output: answer, Return: clock.Add(1),
				}
			}
		})
	}
	clients.Wait()
	sequential := porcupine.Model{
		Init: func() any { return initial },
		Step: func(state, input, output any) (bool, any) {
			after, answer := input.(operation[S]).model(state.(S))
			return answer == output, after
		},
	}
	if !porcupine.CheckOperations(sequential, history) {
		t.Error("no order of the operations explains their answers")
	}
}

func TestDefinitionCommandsAreLinearizable(t *testing.T) {
	type versions struct {
		latest, published int
		draft             bool
	}
	c, ctx := NewCluster(t, 2), t.Context()
	c.Nodes[0].Save("d", Chain())
	number := func(version int, err error) string { return fmt.Sprint(version, api.CodeOf(err)) }
	ifPublished := func(s versions) string {
		if s.published == 0 {
			return number(0, api.NotPublished)
		}
		return number(s.published, nil)
	}
	checkLinearizable(t, c, versions{latest: 1, draft: true},
		func(random *rand.Rand, client, step int) operation[versions] {
			return []operation[versions]{{
				func(n Node) string {
					return number(n.Save("d", Chain(Task(fmt.Sprint("n", client, "-", step)))).Version, nil)
				},
				func(s versions) (versions, string) {
					if !s.draft {
						s.latest, s.draft = s.latest+1, true
					}
					return s, number(s.latest, nil)
				},
			}, {
				func(n Node) string { v, err := n.Publish(ctx, "d"); return number(v.Version, err) },
				func(s versions) (versions, string) { return versions{s.latest, s.latest, false}, number(s.latest, nil) },
			}, {
				func(n Node) string { v, err := n.Retract(ctx, "d"); return number(v.Version, err) },
				func(s versions) (versions, string) { return versions{s.latest, 0, s.draft}, ifPublished(s) },
			}, {
				func(n Node) string {
					run, err := n.StartInstance(ctx, api.StartInstance{DefinitionID: "d"})
					return number(run.Version, err)
				},
				func(s versions) (versions, string) { return s, ifPublished(s) },
			}}[random.IntN(4)]
		})
}

func TestWorkItemCommandsAreLinearizable(t *testing.T) {
	const finished = "finished"
	c, ctx := NewCluster(t, 2), t.Context()
	c.Nodes[0].Deploy("d", Chain(Task("a", "u0", "u1", "u2", "u3", "u4", "u5")))
	item := c.Nodes[0].Begin("d").WorkItems[0].ID
	checkLinearizable(t, c, "", func(random *rand.Rand, client, step int) operation[string] {
		user := fmt.Sprint("u", client)
		command := func(leaves string, send func(api.Service) error) operation[string] {
			return operation[string]{
				func(n Node) string { return string(api.CodeOf(send(n.As("", user)))) },
				func(holder string) (string, string) {
					if holder == finished {
						return holder, string(api.WrongState)
					} else if holder != "" && holder != user {
						return holder, string(api.Forbidden)
					}
					return leaves, ""
				},
			}
		}
		if step > 21 {
			return command(finished, func(s api.Service) error { return Failure(s.Finish(ctx, item, api.Finish{})) })
		}
		return []operation[string]{
			command(user, func(s api.Service) error { return Failure(s.Claim(ctx, item)) }),
			command("", func(s api.Service) error { return Failure(s.Release(ctx, item)) }),
			{func(n Node) string {
				if found := Must(n.WorkItem(ctx, item)); found.Status == api.ItemOpen {
					return found.Assignee
				}
				return finished
			}, func(holder string) (string, string) { return holder, holder }},
		}[random.IntN(3)]
	})
}
