package tests

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/engine"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/model"
)

func (n node) bearer(token string) (gate.Session, error) {
	return n.Gate().Admit(n.t.Context(), gate.Credentials{Token: token})
}

func TestASignInEndsWithTimeOrANewPassword(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, ctx := open(t, engine.Config{}), t.Context()
		signIn := func(password string) string {
			return must(n.Gate().Login(ctx, "", api.Login{User: "ana", Password: password}, "")).Token
		}
		must(n.PutUser(ctx, "ana", api.PutUser{Password: "first"}))
		token := signIn("first")
		must(n.PutUser(ctx, "ana", api.PutUser{Name: "Ana"}))
		must(n.bearer(token))
		must(n.PutUser(ctx, "ana", api.PutUser{Password: "second"}))
		refused(t, failure(n.bearer(token)), api.Unauthenticated)

		token = signIn("second")
		pass(12 * time.Hour)
		refused(t, failure(n.bearer(token)), api.Unauthenticated)
		for _, e := range n.feed(api.EventQuery{}) {
			if strings.Contains(string(e.Data), "ash") {
				t.Errorf("%s shows %s", e.Type, e.Data)
			}
		}
	})
}

func TestGuessingIsThrottledAndTellsNothing(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	must(n.PutUser(ctx, "ana", api.PutUser{Password: "right"}))
	guess := func(user, password, from string) error {
		return failure(n.Gate().Login(ctx, "", api.Login{User: user, Password: password}, from))
	}
	for range 5 {
		equal(t, refusalOf(t, guess("ana", "wrong", "192.0.2.1:1"), api.Unauthenticated).Detail,
			"the name or the password is wrong")
	}
	equal(t, refusalOf(t, guess("nobody", "wrong", "192.0.2.1:1"), api.Unauthenticated).Detail,
		"the name or the password is wrong")
	refused(t, guess("ana", "right", "192.0.2.1:2"), api.TooManyRequests)
	ok(t, guess("ana", "right", "192.0.2.2:1"))
}

func TestATokenCostsNoRoundTripAndARevocationReachesEveryNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := newCluster(t, 2), t.Context()
		must(c.nodes[0].PutUser(ctx, "ci", api.PutUser{}))
		token := must(c.nodes[0].CreateToken(ctx, api.CreateToken{User: "ci"}))
		pass(time.Second)
		must(c.nodes[1].bearer(token.Token))
		reads := c.reads.Load()
		must(c.nodes[1].bearer(token.Token))
		equal(t, c.reads.Load(), reads)

		ok(t, c.nodes[0].RevokeToken(ctx, token.ID))
		synctest.Wait()
		refused(t, failure(c.nodes[1].bearer(token.Token)), api.Unauthenticated)
	})
}

func TestAListShowsExactlyWhatCanBeRead(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	shared := model.Node{
		ID: "a", Type: model.Task, Count: model.Count{Fixed: 3},
		Candidate: model.Rules{{GroupIDs: []string{"hr"}, Expression: "who"}}, CC: model.Rules{{Expression: "copy"}},
	}
	n.deploy("d", chain(shared, task("b", "di")))
	people := map[string]api.Service{
		"lin": n.As("", "lin"), "ana": n.As("", "ana", "hr"), "bo": n.As("", "bo"), "cy": n.As("", "cy", "hr", "it"),
		"di": n.As("", "di"),
	}
	for i := range 24 {
		variables := model.Variables{"who": []any{"bo", nil}[i%2], "copy": []any{"di", nil, nil}[i%3]}
		run := must(people["lin"].StartInstance(ctx, api.StartInstance{DefinitionID: "d", Variables: variables}))
		for _, item := range run.WorkItems[:i%4] {
			if i < 12 {
				must(people["ana"].Finish(ctx, item.ID, api.Finish{}))
			} else {
				must(people["cy"].Claim(ctx, item.ID))
			}
		}
	}
	all := n.list(api.InstanceQuery{})
	for name, person := range people {
		var readable []string
		for _, run := range all {
			if failure(person.Instance(ctx, run.ID)) == nil {
				readable = append(readable, run.ID)
			}
		}
		listed := must(paging.All(func(part api.Paging) (api.Page[api.Instance], error) {
			part.Limit = 5
			return person.Instances(ctx, api.InstanceQuery{Paging: part})
		}))
		t.Run(name, func(t *testing.T) { equal(t, pluck(listed, idOf), readable) })
	}
}

func TestAnInboxMergesItsGroupsInOrder(t *testing.T) {
	n, ctx := open(t, engine.Config{}), t.Context()
	n.deploy("d", chain(model.Node{ID: "a", Type: model.Task, Candidate: model.Rules{{GroupExpression: "groups"}}}))
	var want, groups []string
	for i := range 60 {
		// One group has most items, and some items are in two.
		mine := []string{fmt.Sprint("g", max(0, i%20-14)), fmt.Sprint("g", i%7/6)}
		groups = append(groups, fmt.Sprint("g", i))
		want = append(
			want,
			must(n.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Variables: model.Variables{"groups": mine}})).WorkItems[0].ID,
		)
	}
	for _, limit := range []int{1, 7, 60} {
		got := must(paging.All(func(part api.Paging) (api.Page[api.WorkItem], error) {
			part.Limit = limit
			return n.As("", "ana", groups...).Inbox(ctx, api.InboxQuery{Paging: part})
		}))
		equal(t, pluck(got, func(item api.WorkItem) string { return item.ID }), want)
	}
}

func TestCountersignersOnTwoNodesMeetNoConflict(t *testing.T) {
	c, signers := newCluster(t, 2), task("a")
	signers.Mode, signers.Candidate = model.All, model.Rules{{Expression: `map(1..40, "u" + text(#))`}}
	c.nodes[0].deploy("d", chain(signers, task("b")))
	run := c.nodes[0].begin("d")
	inParallel(t, len(run.WorkItems), func(i int) error {
		return failure(c.nodes[i%2].As("", run.WorkItems[i].Assignee).Finish(t.Context(), run.WorkItems[i].ID, api.Finish{}))
	})
	equal(t, c.nodes[1].settled(run.ID).Active, []string{"b"})
}

func TestAPersonSetsOnlyWhatTheyAreAskedFor(t *testing.T) {
	n, ctx, m := open(t, engine.Config{}), t.Context(), chain(task("a"))
	m.Inputs = []model.Field{{Name: "amount"}}
	n.deploy("d", m)
	must(n.PutUser(ctx, "ana", api.PutUser{Roles: []api.Role{api.RoleDesigner}}))
	ana := must(n.bearer(must(n.CreateToken(ctx, api.CreateToken{User: "ana"})).Token))

	equal(t,
		refusalOf(t,
			failure(ana.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Variables: model.Variables{"approved": true}})),
			api.InvalidInput).Field,
		"approved")
	run := must(ana.StartInstance(ctx, api.StartInstance{DefinitionID: "d", Variables: model.Variables{"amount": 900}}))
	refused(t, failure(ana.Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: model.Variables{"amount": 9}})),
		api.InvalidInput)
	// Nor does a designer remove instances by way of their definition.
	refused(t, ana.DeleteDefinition(ctx, api.DeleteDefinition{DefinitionID: "d"}), api.Forbidden)
	refused(t, failure(n.As("", "").Inbox(ctx, api.InboxQuery{})), api.InvalidRequest)
}

func TestAnExcludedStarterCannotActThroughSomeoneElse(t *testing.T) {
	n, review := open(t, engine.Config{}), task("a")
	review.ExcludeStarter = true
	n.deploy("d", chain(review))
	must(n.PutUser(t.Context(), "root", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
	token := must(n.CreateToken(t.Context(), api.CreateToken{User: "root"})).Token
	item := must(must(n.bearer(token)).StartInstance(t.Context(), api.StartInstance{DefinitionID: "d"})).WorkItems[0]
	asAna := must(n.Gate().Admit(t.Context(), gate.Credentials{Token: token, User: "ana"}))
	refused(t, failure(asAna.Finish(t.Context(), item.ID, api.Finish{})), api.Forbidden)
	must(n.As("", "ana").Finish(t.Context(), item.ID, api.Finish{}))
}

func TestAnApplicationMayBeAWorkerTooButNoPerson(t *testing.T) {
	n := open(t, engine.Config{})
	must(n.PutUser(t.Context(), "shop", api.PutUser{Roles: []api.Role{api.RoleApp, api.RoleWorker, api.RoleUser}}))
	shop := must(n.bearer(must(n.CreateToken(t.Context(), api.CreateToken{User: "shop"})).Token))
	must(shop.ActivateJobs(t.Context(), api.ActivateJobs{Type: "pay"}))
	refused(t, failure(shop.Inbox(t.Context(), api.InboxQuery{})), api.Forbidden)
}
