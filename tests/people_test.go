package tests_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/model"
)

func bearer(n Node, token string) (gate.Session, error) {
	return n.Gate().Admit(n.T.Context(), gate.Credentials{Token: token})
}

func TestASignInEndsWithTimeOrANewPassword(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, ctx := Open(t, engine.Config{}), t.Context()
		signIn := func(password string) string {
			return Must(n.Gate().Login(ctx, "", api.Login{User: "ana", Password: password}, "")).Token
		}
		Must(n.PutUser(ctx, "ana", api.PutUser{Password: "first"}))
		token := signIn("first")
		Must(n.PutUser(ctx, "ana", api.PutUser{Name: "Ana"}))
		Must(bearer(n, token))
		Must(n.PutUser(ctx, "ana", api.PutUser{Password: "second"}))
		Refused(t, Failure(bearer(n, token)), api.Unauthenticated)

		token = signIn("second")
		Pass(12 * time.Hour)
		Refused(t, Failure(bearer(n, token)), api.Unauthenticated)
		for _, e := range n.Feed(api.EventQuery{}) {
			if strings.Contains(string(e.Data), "ash") {
				t.Errorf("%s shows %s", e.Type, e.Data)
			}
		}
	})
}

func TestGuessingIsThrottledAndTellsNothing(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutUser(ctx, "ana", api.PutUser{Password: "right"}))
	guess := func(user, password, from string) error {
		return Failure(n.Gate().Login(ctx, "", api.Login{User: user, Password: password}, from))
	}
	for range 5 {
		Equal(t, RefusalOf(t, guess("ana", "wrong", "192.0.2.1:1"), api.Unauthenticated).Detail,
			"the name or the password is wrong")
	}
	Equal(t, RefusalOf(t, guess("nobody", "wrong", "192.0.2.1:1"), api.Unauthenticated).Detail,
		"the name or the password is wrong")
	Refused(t, guess("ana", "right", "192.0.2.1:2"), api.TooManyRequests)
	OK(t, guess("ana", "right", "192.0.2.2:1"))
}

func TestATokenCostsNoRoundTripAndARevocationReachesEveryNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 2), t.Context()
		Must(c.Nodes[0].PutUser(ctx, "ci", api.PutUser{}))
		token := Must(c.Nodes[0].CreateToken(ctx, api.CreateToken{User: "ci"}))
		Pass(time.Second)
		Must(bearer(c.Nodes[1], token.Token))
		reads := c.Reads.Load()
		Must(bearer(c.Nodes[1], token.Token))
		Equal(t, c.Reads.Load(), reads)

		OK(t, c.Nodes[0].RevokeToken(ctx, token.ID))
		synctest.Wait()
		Refused(t, Failure(bearer(c.Nodes[1], token.Token)), api.Unauthenticated)
	})
}

func TestAListShowsExactlyWhatCanBeRead(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	shared := model.Node{
		ID: "a", Type: model.Task, Count: model.Count{Fixed: 3},
		Candidate: model.Rules{{GroupIDs: []string{"hr"}, Expression: "who"}}, CC: model.Rules{{Expression: "copy"}},
	}
	n.Deploy("d", Chain(shared, Task("b", "di")))
	people := map[string]api.Service{
		"lin": n.As("", "lin"), "ana": n.As("", "ana", "hr"), "bo": n.As("", "bo"), "cy": n.As("", "cy", "hr", "it"),
		"di": n.As("", "di"),
	}
	for i := range 24 {
		variables := model.Variables{"who": []any{"bo", nil}[i%2], "copy": []any{"di", nil, nil}[i%3]}
		run := Must(people["lin"].StartInstance(ctx, api.StartInstance{DefinitionID: "d", Variables: variables}))
		for _, item := range run.WorkItems[:i%4] {
			if i < 12 {
				Must(people["ana"].Finish(ctx, item.ID, api.Finish{}))
			} else {
				Must(people["cy"].Claim(ctx, item.ID))
			}
		}
	}
	all := n.List(api.InstanceQuery{})
	for name, person := range people {
		var readable []string
		for _, run := range all {
			if Failure(person.Instance(ctx, run.ID)) == nil {
				readable = append(readable, run.ID)
			}
		}
		listed := Must(paging.All(func(part api.Paging) (api.Page[api.Instance], error) {
			part.Limit = 5
			return person.Instances(ctx, api.InstanceQuery{Paging: part})
		}))
		t.Run(name, func(t *testing.T) { Equal(t, Pluck(listed, IDOf), readable) })
	}
}

func TestAnInboxMergesItsGroupsInOrder(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("d", Chain(model.Node{ID: "a", Type: model.Task, Candidate: model.Rules{{GroupExpression: "groups"}}}))
	var want, groups []string
	for i := range 60 {
		// One group has most items, and some items are in two.
		mine := []string{fmt.Sprint("g", max(0, i%20-14)), fmt.Sprint("g", i%7/6)}
		groups = append(groups, fmt.Sprint("g", i))
		want = append(
			want,
			Must(n.StartInstance(ctx, api.StartInstance{
				DefinitionID: "d", Variables: model.Variables{"groups": mine},
			})).WorkItems[0].ID,
		)
	}
	for _, limit := range []int{1, 7, 60} {
		got := Must(paging.All(func(part api.Paging) (api.Page[api.WorkItem], error) {
			part.Limit = limit
			return n.As("", "ana", groups...).Inbox(ctx, api.InboxQuery{Paging: part})
		}))
		Equal(t, Pluck(got, func(item api.WorkItem) string { return item.ID }), want)
	}
}

func TestCountersignersOnTwoNodesMeetNoConflict(t *testing.T) {
	c, signers := NewCluster(t, 2), Task("a")
	signers.Mode, signers.Candidate = model.All, model.Rules{{Expression: `map(1..40, "u" + text(#))`}}
	c.Nodes[0].Deploy("d", Chain(signers, Task("b")))
	run := c.Nodes[0].Begin("d")
	InParallel(t, len(run.WorkItems), func(i int) error {
		return Failure(c.Nodes[i%2].As("", run.WorkItems[i].Assignee).Finish(t.Context(), run.WorkItems[i].ID, api.Finish{}))
	})
	Equal(t, c.Nodes[1].Settled(run.ID).Active, []string{"b"})
}

func TestAPersonSetsOnlyWhatTheyAreAskedFor(t *testing.T) {
	n, ctx, m := Open(t, engine.Config{}), t.Context(), Chain(Task("a"))
	m.Inputs = []model.Field{{Name: "amount"}}
	n.Deploy("d", m)
	Must(n.PutUser(ctx, "ana", api.PutUser{Roles: []api.Role{api.RoleDesigner}}))
	ana := Must(bearer(n, Must(n.CreateToken(ctx, api.CreateToken{User: "ana"})).Token))

	Equal(t,
		RefusalOf(t,
			Failure(ana.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Variables: model.Variables{"approved": true}})),
			api.InvalidInput).Field,
		"approved")
	run := Must(ana.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Variables: model.Variables{"amount": 900}}))
	Refused(t, Failure(ana.Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: model.Variables{"amount": 9}})),
		api.InvalidInput)
	// Nor does a designer remove instances by way of their definition.
	Refused(t, ana.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d"}), api.Forbidden)
	Refused(t, Failure(n.As("", "").Inbox(ctx, api.InboxQuery{})), api.InvalidRequest)
}

func TestAnExcludedStarterCannotActThroughSomeoneElse(t *testing.T) {
	n, review := Open(t, engine.Config{}), Task("a")
	review.ExcludeStarter = true
	n.Deploy("d", Chain(review))
	Must(n.PutUser(t.Context(), "root", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
	token := Must(n.CreateToken(t.Context(), api.CreateToken{User: "root"})).Token
	item := Must(Must(bearer(n, token)).StartInstance(t.Context(), api.StartInstance{DefinitionID: "d"})).WorkItems[0]
	asAna := Must(n.Gate().Admit(t.Context(), gate.Credentials{Token: token, User: "ana"}))
	Refused(t, Failure(asAna.Finish(t.Context(), item.ID, api.Finish{})), api.Forbidden)
	Must(n.As("", "ana").Finish(t.Context(), item.ID, api.Finish{}))
}

func TestAnApplicationMayBeAWorkerTooButNoPerson(t *testing.T) {
	n := Open(t, engine.Config{})
	Must(n.PutUser(t.Context(), "shop", api.PutUser{Roles: []api.Role{api.RoleApp, api.RoleWorker, api.RoleUser}}))
	shop := Must(bearer(n, Must(n.CreateToken(t.Context(), api.CreateToken{User: "shop"})).Token))
	Must(shop.ActivateJobs(t.Context(), api.ActivateJobs{Type: "pay"}))
	Refused(t, Failure(shop.Inbox(t.Context(), api.InboxQuery{})), api.Forbidden)
}
