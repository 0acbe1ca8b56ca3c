package tests_test

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/model"
)

func userIDs(n Node, query api.UserQuery) []string {
	return Pluck(Must(n.Users(n.T.Context(), query)).Items, func(u api.User) string { return u.ID })
}

func TestAProfileStaysUntilItIsGiven(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	want := Must(n.PutUser(ctx, "lin", api.PutUser{
		Email: new("lin@example.com"), Locale: new("zh-CN"), Department: new("ops"), Attributes: model.Variables{"grade": 7},
	}))
	Equal(t, Must(n.PutUser(ctx, "lin", api.PutUser{})), want)
	Must(n.PatchUser(ctx, "lin", api.PatchUser{Groups: []string{"hr"}, Manager: new("mia")}))
	got := Must(n.PatchUser(ctx, "lin", api.PatchUser{Email: new(""), Name: new("Lin")}))
	want.Groups, want.Manager, want.Email, want.Name, want.ETag = []string{"hr"}, "mia", "", "Lin", got.ETag
	Equal(t, Must(n.Users(ctx, api.UserQuery{})).Items, []api.User{want})

	Refused(t, Failure(n.PatchUser(ctx, "nobody", api.PatchUser{})), api.NotFound)
	for _, wrong := range []api.PatchUser{
		{Email: new("a@b\nBcc: c@d")}, {Locale: new("in Chinese")}, {Department: new("a/b")},
	} {
		wrong.Department = cmp.Or(wrong.Department, new("never made"))
		Refused(t, Failure(n.PatchUser(ctx, "lin", wrong)), api.InvalidRequest)
	}
	Equal(t, Must(n.Departments(ctx, api.Paging{})).Items, []api.Department{{ID: "ops", Name: "ops", Members: 1}})
}

func TestUsersAreFoundAndCountedByGroupDepartmentAndManager(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	importStaff(n, "id,name,groups,department,manager,disabled\na,Ana,x;y,ops,c\nb,Bo,x,ops,,yes\nc,Cana,y,hr,c\n")
	for query, want := range map[api.UserQuery]string{
		{Group: "x"}: "a b", {Department: "ops"}: "a b", {Manager: "c"}: "a c", {Search: "ANA"}: "a c",
		{Manager: "c", Department: "hr"}: "c", {Department: "ops", Group: "y"}: "a", {Group: "y", Search: "can"}: "c",
	} {
		Equal(t, userIDs(n, query), strings.Fields(want))
	}
	Refused(t, Failure(n.As("", "a").Colleagues(ctx, api.UserQuery{Group: "x"})), api.Forbidden)
	first := Must(n.Users(ctx, api.UserQuery{Search: "ana", Paging: api.Paging{Limit: 1}}))
	Equal(t, userIDs(n, api.UserQuery{Search: "ana", Paging: api.Paging{Cursor: first.Next}}), []string{"c"})
	importStaff(n, "id,groups\na,x\nc,\n")
	Equal(t, Must(n.Groups(ctx, api.Paging{})).Items, []api.Group{{ID: "x", Members: 2}})
}

func TestADepartmentInUseIsNotDeleted(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Refused(t, Failure(n.PutDepartment(ctx, "depot", api.PutDepartment{Parent: "ops"})), api.InvalidRequest)
	Refused(t, Failure(n.PutDepartment(ctx, "ops", api.PutDepartment{Parent: "ops"})), api.InvalidRequest)
	Must(n.PutDepartment(ctx, "ops", api.PutDepartment{}))
	Must(n.PutDepartment(ctx, "depot", api.PutDepartment{Parent: "ops"}))
	Must(n.PutUser(ctx, "lin", api.PutUser{Department: new("depot"), Disabled: true}))
	Refused(t, n.DeleteDepartment(ctx, "ops"), api.InUse)
	Refused(t, n.DeleteDepartment(ctx, "depot"), api.InUse)
	Must(n.PatchUser(ctx, "lin", api.PatchUser{Department: new("")}))
	OK(t, n.DeleteDepartment(ctx, "depot"))
	OK(t, n.DeleteDepartment(ctx, "ops"))
	Refused(t, n.DeleteDepartment(ctx, "ops"), api.NotFound)
}

// raceNodes has each node do something, and holds every append back until both have got as far as they can.
func raceNodes(c *Cluster, do ...func(Node) error) []api.Code {
	release := make(chan struct{})
	c.BeforeAppend(func(context.Context, []events.Event) error { <-release; return nil })
	codes := make([]api.Code, len(do))
	var racers sync.WaitGroup
	for i := range do {
		racers.Go(func() { codes[i] = api.CodeOf(do[i](c.Nodes[i])) })
		Pass(time.Second)
	}
	close(release)
	racers.Wait()
	return codes
}

func TestNodesThatRaceMakeNoCircleAndNoOrphan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 2), t.Context()
		place := func(id, parent string) func(Node) error {
			return func(n Node) error { return Failure(n.PutDepartment(ctx, id, api.PutDepartment{Parent: parent})) }
		}
		OK(t, errors.Join(place("a", "")(c.Nodes[0]), place("b", "")(c.Nodes[1])))
		Equal(t, raceNodes(c, place("a", "b"), place("b", "a")), []api.Code{"", api.InvalidRequest})
		join := func(n Node) error { return Failure(n.PutUser(ctx, "lin", api.PutUser{Department: new("a")})) }
		Equal(t, raceNodes(c, join, func(n Node) error { return n.DeleteDepartment(ctx, "a") }), []api.Code{"", api.InUse})
	})
}

func TestChangingOnesPasswordEndsOnlyTheOtherSignIns(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	Must(n.PutUser(ctx, "ana", api.PutUser{Password: "the first"}))
	admit := func(token api.Token) (gate.Session, error) {
		return n.Gate().Admit(ctx, gate.Credentials{Token: token.Token})
	}
	login := api.Login{User: "ana", Password: "the first"}
	here, there := Must(n.Gate().Login(ctx, "", login, "")), Must(n.Gate().Login(ctx, "", login, ""))
	program, ana := Must(n.CreateToken(ctx, api.CreateToken{User: "ana"})), Must(admit(here))
	Refused(t, ana.ChangePassword(ctx, api.PasswordChange{Current: "wrong", New: "the second"}), api.Forbidden)
	Refused(t, ana.ChangePassword(ctx, api.PasswordChange{Current: "the first", New: "short"}), api.InvalidRequest)
	OK(t, ana.ChangePassword(ctx, api.PasswordChange{Current: "the first", New: "the second"}))
	Refused(t, Failure(admit(there)), api.Unauthenticated)
	OK(t, errors.Join(Failure(admit(here)), Failure(admit(program))))
	Must(n.PutUser(ctx, "ana", api.PutUser{Password: "an admin's"}))
	Refused(t, Failure(admit(here)), api.Unauthenticated)
}

func TestAnAPITokenEndsAtItsTimeAndNotWithAPassword(t *testing.T) {
	clock, ctx := clockAt(sampleTime), t.Context()
	n, end := Open(t, engine.Config{Clock: clock}), sampleTime.Add(time.Hour)
	Must(n.PutUser(ctx, "ci", api.PutUser{}))
	Refused(t, Failure(n.CreateToken(ctx, api.CreateToken{User: "ci", ExpiresAt: &sampleTime})), api.InvalidRequest)
	credentials := gate.Credentials{Token: Must(n.CreateToken(ctx, api.CreateToken{User: "ci", ExpiresAt: &end})).Token}
	Equal(t, Must(n.Tokens(ctx, api.Paging{})).Items[0].ExpiresAt, &end)
	Must(n.PutUser(ctx, "ci", api.PutUser{Password: "new"}))
	Must(n.Gate().Admit(ctx, credentials))
	clock.advance(time.Hour)
	Refused(t, Failure(n.Gate().Admit(ctx, credentials)), api.Unauthenticated)
}
