package webhook_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flowledgertest"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// summary is a notice on one line, without what all of an instance's share.
func summary(p Post) string {
	d := p.Data
	line := fmt.Sprint(p.Type, " ", d.WorkItemID, " ", d.Node, " ", slices.Concat(d.UserIDs, d.GroupIDs), " ",
		d.Status, " ", d.Outcome, " by:", d.Actor)
	return strings.Join(strings.Fields(strings.Replace(line, "[]", "", 1)), " ")
}

func TestEachThingThatHappensHasItsNotice(t *testing.T) {
	t.Parallel()
	ctx, clock, hook := t.Context(), flowledgertest.NewClock(), NewHook(t)
	n := Open(t, engine.Config{Outbound: Loopback, Clock: clock})
	own, check, sign := Task("own", "lin"), Task("check", "ana", "lin"), Task("sign", "mia")
	own.IfStarter, check.ExcludeStarter = model.StarterSkip, true
	check.Candidate[0].GroupIDs = []string{"desk"}
	sign.Deadline = &model.Deadline{After: "1h", Then: model.ThenEscalate, To: model.Rules{{UserIDs: []string{"max"}}}}
	n.Deploy("d", Chain(own, check, sign))
	Must(n.PutWebhook(ctx, "all", api.PutWebhook{URL: hook.URL}))

	lin, ana := n.As("", "lin"), n.As("", "ana")
	Must(lin.StartInstance(ctx, api.StartInstance{
		DefinitionID: "d", ID: "r", BusinessKey: "K-1", Name: "private", Variables: model.Variables{"pay": "private"},
	}))
	Must(lin.RemindInstance(ctx, "r"))
	Must(ana.Claim(ctx, "r.2"))
	Must(ana.Forward(ctx, "r.2", api.Handover{To: "bo", Comment: "private"}))
	Must(lin.AddComment(ctx, "r", api.NewComment{Text: "private"}))
	Must(n.As("", "bo").Finish(ctx, "r.2", api.Finish{Comment: "private"}))
	clock.Advance(time.Hour)
	n.Settled("r")
	Must(n.As("", "max").Finish(ctx, "r.3", api.Finish{Outcome: model.Reject}))
	posts := hook.Await(12)
	Equal(t, Pluck(posts, summary), []string{
		"instance.started running by:lin",
		"item.opened r.2 check [ana desk] open by:lin",
		"item.reminded r.2 check [ana desk] open by:lin",
		"item.reassigned r.2 check [ana] open by:ana",
		"item.reassigned r.2 check [bo] open by:ana",
		"instance.commented running by:lin",
		"item.closed r.2 check [bo] finished approve by:bo",
		"item.opened r.3 sign [mia] open by:bo",
		"item.overdue r.3 sign [max] open by:",
		"item.reassigned r.3 sign [max] open by:",
		"item.closed r.3 sign [max] finished reject by:max",
		"instance.ended sign rejected reject by:max",
	})
	Equal(t, string(posts[0].Body), `{"type":"instance.started","timestamp":"2026-01-05T09:00:00Z","data":{`+
		`"instanceId":"r","definitionId":"d","version":1,"businessKey":"K-1","starter":"lin","actor":"lin",`+
		`"status":"running"}}`)
	for _, p := range posts {
		Equal(t, []string{p.Data.InstanceID, p.Data.DefinitionID, p.Data.BusinessKey, p.Data.Starter},
			[]string{"r", "d", "K-1", "lin"})
		if strings.Contains(string(p.Body), "private") {
			t.Errorf("%s says too much", p.Body)
		}
	}

	n.Deploy("bad", Chain(model.Node{ID: "a", Type: model.Task, Candidate: model.Rules{{Expression: "1 + nothing"}}}))
	Equal(t, hook.Await(13)[12].Data, api.NoticeData{DefinitionID: "bad", Version: 1, Actor: "admin"})
	OK(t, n.DeleteInstance(ctx, "r"))
	OK(t, n.DeleteInstance(ctx, n.Begin("bad").ID))
	Equal(t, Pluck(hook.Await(16)[13:], summary), []string{
		"instance.started running by:admin", "incident.raised a faulted by:admin", "instance.ended deleted by:admin",
	})
	AwaitWebhook(t, n, "all", Exactly(16, api.DeliveryDelivered))
}

func TestTheManualsRecipesGiveWhatEachRobotTakes(t *testing.T) {
	t.Parallel()
	const text = `Flowledger: item.opened in d for ana https://flow.example.com/requests/r`
	want := map[string]string{
		"Slack":    `{"text":"` + text + `"}`,
		"Feishu":   `{"content":{"text":"` + text + `"},"msg_type":"text"}`,
		"DingTalk": `{"msgtype":"text","text":{"content":"` + text + `"}}`,
		"WeCom":    `{"msgtype":"text","text":{"content":"` + text + `"}}`,
		"Teams": `{"attachments":[{"content":{"body":[{"text":"` + text + `","type":"TextBlock","wrap":true}],` +
			`"type":"AdaptiveCard","version":"1.2"},"contentType":"application/vnd.microsoft.card.adaptive"}],` +
			`"type":"message"}`,
	}
	manual, n := string(Must(os.ReadFile("../../../docs/webhooks.md"))), Open(t, engine.Config{Outbound: Loopback})
	for _, kind := range api.NoticeTypes() {
		Contains(t, manual, "| `"+string(kind)+"` |")
	}
	n.Deploy("d", Chain(Task("a")))
	beginning, hooks := regexp.MustCompile(`(?s)(let line = .*?;)`).FindString(manual), map[string]*Hook{}
	for robot := range want {
		row := regexp.MustCompile(`(?m)^\| ` + robot + ` \|.*\| ` + "`(.*)`" + ` \|$`).FindStringSubmatch(manual)
		hooks[robot] = NewHook(t)
		Must(n.PutWebhook(t.Context(), robot, api.PutWebhook{
			URL: hooks[robot].URL, Types: []api.NoticeType{api.NoticeItemOpened}, Body: model.Expression(beginning + row[1]),
		}))
	}
	Must(n.StartInstance(t.Context(), api.StartInstance{DefinitionID: "d", ID: "r"}))
	for robot, body := range want {
		Equal(t, string(hooks[robot].Await(1)[0].Body), body)
	}
}
