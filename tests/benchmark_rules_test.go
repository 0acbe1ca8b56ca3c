package tests_test

import (
	"fmt"
	"testing"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// company has 50,000 people in 2,000 departments, each with five below it. Person n works in department n mod 2,000 for
// its head, and the first 2,000 are the heads. So the deepest have six managers.
func company(b *testing.B) Node {
	const people, departments, fanOut = 50_000, 2000, 5
	n, ctx := onDisk(b), b.Context()
	for i := range departments {
		put := api.PutDepartment{Head: fmt.Sprint("u", i)}
		if i > 0 {
			put.Parent = fmt.Sprint("d", (i-1)/fanOut)
		}
		Must(n.PutDepartment(ctx, fmt.Sprint("d", i), put))
	}
	InParallel(b, people, func(i int) error {
		manager := i % departments
		if i < departments {
			manager = (i - 1) / fanOut
		}
		put := api.PutUser{Manager: fmt.Sprint("u", manager), Department: new(fmt.Sprint("d", i%departments))}
		return Failure(n.PutUser(ctx, fmt.Sprint("u", i), put))
	})
	Must(n.Users(ctx, api.UserQuery{}))
	return n
}

// BenchmarkOrganisation sets starts that climb a chain, and an inbox with ten delegations, beside plain ones. Each
// round identifies its caller anew, as a request does.
func BenchmarkOrganisation(b *testing.B) {
	n, ctx := company(b), b.Context()
	n.Deploy("queue", Chain(model.Node{ID: "a", Type: model.Task, Candidate: model.Rules{{Expression: "who"}}}))
	// Both inboxes hold 1,100 items: one person's own, or 100 of each of eleven people.
	InParallel(b, 2200, func(i int) error {
		who := fmt.Sprint("u", 3000+i/2%11)
		if i%2 == 0 {
			who = "u2999"
		}
		return Failure(n.StartInstance(ctx, api.StartInstance{DefinitionID: "queue", Variables: model.Variables{"who": who}}))
	})
	for i := 3001; i <= 3010; i++ {
		Must(n.Delegate(ctx, api.NewDelegation{User: fmt.Sprint("u", i), To: "u3000"}))
	}
	for _, c := range [][2]string{{"plain", "u2999"}, {"ten delegations", "u3000"}} {
		b.Run("inbox/"+c[0], func(b *testing.B) {
			for b.Loop() {
				Equal(b, len(Must(n.As("", c[1]).Inbox(ctx, api.InboxQuery{})).Items), 50)
			}
		})
	}

	for _, c := range [][2]string{
		{"plain", `["u1", "u2", "u3"]`}, {"managers", "managers(starter)"}, {"heads", "heads(user(starter).department)"},
	} {
		rule := model.Rules{{Expression: model.Expression(c[1])}}
		n.Deploy(c[0], Chain(model.Node{ID: "a", Type: model.Task, Mode: model.Sequence, Candidate: rule}))
		b.Run("start/"+c[0], func(b *testing.B) {
			InParallel(b, b.N, func(i int) error {
				starter := n.As("", fmt.Sprint("u", 2000+i*7919%48_000))
				run, err := starter.StartInstance(ctx, api.StartInstance{DefinitionID: c[0]})
				if err == nil && len(run.WorkItems) != 1 {
					return fmt.Errorf("nobody is asked: %v", run.Incidents)
				}
				return err
			})
			catchUp(n)
		})
	}
}
