package commands_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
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
		"a designer adds a value":                 {api.RoleDesigner, "paid", 1, 0},
		"a designer changes the model's own":      {api.RoleDesigner, "status", 1, 0},
		"a designer changes an input":             {api.RoleDesigner, "amount", 5000, 1},
		"a designer changes an undeclared one":    {api.RoleDesigner, "account", 7, 1},
		"a designer changes a form's field":       {api.RoleDesigner, "granted", 4000, 1},
		"a designer fills an empty input":         {api.RoleDesigner, "iban", nil, 1},
		"a designer changes an undeclared answer": {api.RoleDesigner, "note", 3, 1},
		"a worker changes an input":               {api.RoleWorker, "amount", 1, 0},
		"an admin changes an input":               {api.RoleAdmin, "amount", 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			n, ctx := Open(t, engine.Config{}), t.Context()
			review := Task("review")
			review.Form = &model.Form{Fields: []model.Field{{Name: "granted"}}}
			claim := Chain(review, awaits("m"), Task("pay"))
			claim.Inputs, claim.Variables = []model.Field{{Name: "amount"}, {Name: "iban"}}, model.Variables{"status": 0}
			n.Deploy("claim", claim)
			entered := model.Variables{"amount": 5000, "account": 7}
			run := Must(n.As("", "lin").StartInstance(ctx, api.StartInstance{DefinitionID: "claim", Variables: entered}))
			Must(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: model.Variables{"granted": 4000, "note": 3}}))

			send := model.Node{ID: "send", Type: model.Send, Message: "m", Inputs: map[string]model.Expression{c.variable: "1"}}
			publishAs(n, c.publisher, "sender", Chain(send))
			n.Begin("sender")

			Equal(t, n.Settled(run.ID).Variables[c.variable], c.want)
			Equal(t, Must(n.RetryAllParked(ctx)).Failed, c.parked)
			Equal(t, n.Settled(run.ID).Variables[c.variable], c.want)
			for _, refused := range Must(n.Parked(ctx, api.Paging{})).Items {
				Equal(t, Must(n.RetryParked(ctx, refused.ID)).Done, 1)
			}
			Equal(t, n.Settled(run.ID).Variables[c.variable], 1)
		})
	}
}

// publishAs has a designer with one more role publish a model, and then takes their roles away.
func publishAs(n Node, role api.Role, id string, m model.Model) {
	ctx := n.T.Context()
	Must(n.PutUser(ctx, "dee", api.PutUser{Roles: []api.Role{api.RoleDesigner, role}}))
	token := Must(n.CreateToken(ctx, api.CreateToken{User: "dee"})).Token
	Must(Must(n.Gate().Admit(ctx, gate.Credentials{Token: token})).SaveDraft(ctx, DraftOf(id, m, true)))
	Must(n.PutUser(ctx, "dee", api.PutUser{}))
}

func sendsWithKey(name string, value model.Expression) model.Node {
	inputs := map[string]model.Expression{"amount": value}
	return model.Node{ID: "send", Type: model.Send, Message: name, BusinessKey: `"k"`, Inputs: inputs}
}

func TestADesignersMessageIsNotKeptToUndoWhatPeopleEnterLater(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	n.Deploy("claim", Chain(Task("review"), awaits("m"), Task("pay")))
	start := api.StartInstance{DefinitionID: "claim", BusinessKey: "k", Variables: model.Variables{"amount": 5000}}
	run := Must(n.StartInstance(ctx, start))
	publishAs(n, api.RoleDesigner, "sender", Chain(sendsWithKey("m", "5000")))
	n.Settled(n.Begin("sender").ID)
	lowered := Must(n.Finish(ctx, run.WorkItems[0].ID, api.Finish{Variables: model.Variables{"amount": 50}}))
	Equal(t, lowered.Variables["amount"], 50)
}

func TestADesignersMessageUpdatesWhatOneOfItsNameStarted(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	collector := Chain(awaits("reading"), Task("a"))
	collector.Inputs, collector.Triggers = []model.Field{{Name: "amount"}}, []model.Trigger{{Message: "reading"}}
	publishAs(n, api.RoleDesigner, "collector", collector)
	publishAs(n, api.RoleDesigner, "meter", Chain(sendsWithKey("reading", "value")))
	for _, value := range []int{1, 2} {
		start := api.StartInstance{DefinitionID: "meter", Variables: model.Variables{"value": value}}
		n.Settled(Must(n.StartInstance(ctx, start)).ID)
	}
	Equal(t, n.Settled(n.List(api.InstanceQuery{DefinitionID: "collector"})[0].ID).Variables["amount"], 2)
}

func TestARepeatOfAMessageThatWasCutShortReachesOnlyTheRest(t *testing.T) {
	c := NewCluster(t, 1)
	n, once := c.Nodes[0], api.WithIdempotencyKey(t.Context(), "k")
	n.Deploy("d", Chain(awaits("m"), Task("a")))
	reached, missed := n.Begin("d").ID, n.Begin("d").ID
	c.BeforeAppend(func(_ context.Context, batch []events.Event) error {
		if strings.HasSuffix(string(batch[0].Stream), missed) {
			return errors.New("the store is away")
		}
		return nil
	})
	Refused(t, Failure(n.SendMessage(once, api.Message{Name: "m"})), api.Unavailable)
	c.Heal()
	n.Begin("d")
	Equal(t, Must(n.SendMessage(once, api.Message{Name: "m"})).Delivered, []string{reached, missed})
}

func TestARepeatOfAMessageThatStartedAnInstanceNamesThatOne(t *testing.T) {
	n, ctx := Open(t, engine.Config{}), t.Context()
	triggered := Chain(Task("a"), awaits("m"))
	triggered.Triggers = []model.Trigger{{Message: "m"}}
	n.Deploy("d", triggered)
	once, msg := api.WithIdempotencyKey(ctx, "k"), api.Message{Name: "m", BusinessKey: "order"}
	first := Must(n.SendMessage(once, msg))
	Must(n.CancelInstance(ctx, first.Started[0], ""))
	Equal(t, len(Must(n.SendMessage(ctx, msg)).Started), 1)
	Equal(t, Must(n.SendMessage(once, msg)), first)
}
