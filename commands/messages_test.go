package commands_test

import (
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/web/gate"
	"github.com/flowledger/flowledger/model"
)

func awaits(name string) model.Node {
	return model.Node{ID: "await", Type: model.Message, Message: name}
}

func TestARepeatedMessageReachesNobodyNew(t *testing.T) {
	for _, key := range []string{"", "order-1"} {
		c := NewCluster(t, 2)
		n, once := c.Nodes[0], api.WithIdempotencyKey(t.Context(), "k")
		n.Deploy("d", Chain(awaits("m"), Task("a")))
		start := api.StartInstance{DefinitionID: "d", BusinessKey: key}
		first, msg := Must(n.StartInstance(t.Context(), start)), api.Message{Name: "m", BusinessKey: key}
		answer := Must(n.SendMessage(once, msg))
		Equal(t, answer.Delivered, []string{first.ID})

		later := Must(n.StartInstance(t.Context(), start))
		written := len(n.Feed(api.EventQuery{}))
		c.Restart(0)
		for _, n := range c.Nodes {
			Equal(t, Must(n.SendMessage(once, msg)), answer)
			Equal(t, n.Settled(later.ID).Active, []string{"await"})
			Equal(t, len(n.Feed(api.EventQuery{})), written)
			Refused(t, Failure(n.SendMessage(once, api.Message{Name: "other"})), api.InvalidRequest)
		}
	}
}

func TestASendNodeChangesWhatPeopleEnteredOnlyWithItsPublishersRight(t *testing.T) {
	for name, c := range map[string]struct {
		publisher api.Role
		variable  string
		want      any
		parked    int
	}{
		"a designer adds a value":              {api.RoleDesigner, "paid", 1, 0},
		"a designer changes the model's own":   {api.RoleDesigner, "status", 1, 0},
		"a designer changes an input":          {api.RoleDesigner, "amount", 5000, 1},
		"a designer changes an undeclared one": {api.RoleDesigner, "account", 7, 1},
		"a designer changes a form's field":    {api.RoleDesigner, "granted", 4000, 1},
		"a worker changes an input":            {api.RoleWorker, "amount", 1, 0},
		"an admin changes an input":            {api.RoleAdmin, "amount", 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			n, ctx := Open(t, engine.Config{}), t.Context()
			review := Task("review")
			review.Form = &model.Form{Fields: []model.Field{{Name: "granted"}}}
			claim := Chain(review, awaits("m"), Task("pay"))
			claim.Inputs, claim.Variables = []model.Field{{Name: "amount"}}, model.Variables{"status": 0}
			n.Deploy("claim", claim)
			entered := model.Variables{"amount": 5000, "account": 7}
			run := Must(n.As("", "lin").StartInstance(ctx, api.StartInstance{DefinitionID: "claim", Variables: entered}))
			Must(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: model.Variables{"granted": 4000}}))

			Must(n.PutUser(ctx, "dee", api.PutUser{Roles: []api.Role{api.RoleDesigner, c.publisher}}))
			token := Must(n.CreateToken(ctx, api.CreateToken{User: "dee"})).Token
			dee := Must(n.Gate().Admit(ctx, gate.Credentials{Token: token}))
			send := model.Node{ID: "send", Type: model.Send, Message: "m", Inputs: map[string]model.Expression{c.variable: "1"}}
			Must(dee.SaveDraft(ctx, DraftOf("sender", Chain(send), true)))
			n.Begin("sender")

			Equal(t, n.Settled(run.ID).Variables[c.variable], c.want)
			Equal(t, Must(n.RetryAllParked(ctx)).Failed, c.parked)
			Equal(t, n.Settled(run.ID).Variables[c.variable], c.want)
		})
	}
}
