package examples_test

import (
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/deploy"
	"github.com/flowledger/flowledger/internal/design/templates"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

func TestEachTemplateRunsToItsEndInBothLanguages(t *testing.T) {
	with := func(more, base vars) vars {
		for name, value := range base {
			if more[name] == nil {
				more[name] = value
			}
		}
		return more
	}
	trip := vars{
		"destination": "Oslo",
		"purpose":     "a fair",
		"from":        "2026-03-02",
		"to":          "2026-03-04",
		"transport":   "train",
	}
	overtime := vars{"day": "2026-03-02", "hours": 2.5, "reason": "a release"}
	contract := vars{"partner": "Northwind", "subject": "desks"}
	seal := vars{"document": "a bid", "seal": "company"}
	access := vars{"system": "ERP", "reason": "month's end"}
	payment := vars{"payee": "Northwind", "account": "DE02", "due": "2026-03-31", "purpose": "desks"}
	claim := vars{"purpose": "a fair", "lines": []vars{{"day": "2026-03-02", "what": "flight", "cost": 1200}}}
	// Each turn is all who are asked, of whom the first approves.
	runs := []struct {
		id        string
		variables vars
		turns     string
	}{
		{"leave", vars{"days": 3}, "mia, hana"},
		{"expense", claim, "mia, ada, finn rosa"},
		{"purchase", vars{"item": "a server"}, "mia, omar, finn rosa, rosa"},
		{"travel", with(vars{"cost": 2000}, trip), "mia"},
		{"travel", with(vars{"cost": 2000.01}, trip), "mia, ada"},
		{"overtime", with(vars{"reward": "time"}, overtime), "mia"},
		{"overtime", with(vars{"reward": "pay"}, overtime), "mia, hana"},
		{"contract", with(vars{"value": 100}, contract), "mia, finn hana rosa, hana"},
		{"contract", with(vars{"value": 60000}, contract), "mia, finn hana rosa, hana, ada"},
		{"seal", with(vars{"away": false}, seal), "mia, hana"},
		{"seal", with(vars{"away": true, "back": "2026-03-03"}, seal), "mia, ada, hana"},
		{
			"new-hire",
			vars{"newcomer": "Noor", "role": "buyer", "lead": "mia", "from": "2026-04-01"},
			"hana, hana omar, omar, mia",
		},
		{"access", with(vars{"level": "read"}, access), "mia, omar"},
		{"access", with(vars{"level": "admin"}, access), "mia, ada, omar"},
		{"payment", with(vars{"amount": 50}, payment), "mia, finn rosa, rosa"},
		{"payment", with(vars{"amount": 20000}, payment), "mia, finn rosa, ada, rosa"},
	}
	answers := vars{"payment": "P-1", "entry": "17", "supplier": "Rackwise", "price": 9000}

	for _, language := range []translate.Language{translate.English, translate.Chinese} {
		o, untried := openOffice(t), map[string]bool{}
		for _, template := range templates.All(language) {
			o.deploy(deploy.File{Path: template.ID + ".yaml", Source: template.Source})
			untried[template.ID] = true
		}
		for _, run := range runs {
			delete(untried, run.id)
			r := o.start(run.id, run.variables)
			for turn := range strings.SplitSeq(run.turns, ", ") {
				user := strings.Fields(turn)[0]
				item, finish := r.is(turn).items(user)[0], api.Finish{Variables: vars{}}
				if item.Form != nil {
					for _, field := range item.Form.Fields {
						finish.Variables[field.Name] = answers[field.Name]
					}
				}
				if run.id == "purchase" && user == "mia" {
					finish.Choices.Executors = map[string][]string{"quote": {"omar"}}
					finish.Choices.Deadlines = map[string]model.Duration{"quote": "48h"}
				}
				r.finish(user, finish)
			}
			r.is("completed")
		}
		if len(untried) > 0 {
			t.Errorf("nothing runs %v", untried)
		}
	}
}

func TestACopyTellsAndLetsReadAndAsksNothing(t *testing.T) {
	o, ctx := openWith(t, "overtime.yaml"), t.Context()
	r := o.start("overtime", vars{"day": "2026-03-02", "hours": 2, "reason": "a release", "reward": "time"})
	hana := o.engine.As("default", "hana")
	if _, err := hana.Instance(ctx, r.id); api.CodeOf(err) != api.NotFound {
		t.Errorf("before the copy, Hana gets %v", err)
	}
	r.approve("mia").is("completed")
	_, err := hana.Instance(ctx, r.id)
	o.check(err)
	for view, want := range map[api.InboxView]int{"cc": 1, "done": 0} {
		listed, err := hana.Inbox(ctx, api.InboxQuery{View: view})
		if err != nil || len(listed.Items) != want || want == 1 && listed.Items[0].Skipped != api.ReasonCopy {
			t.Errorf("%s holds %+v, %v", view, listed.Items, err)
		}
	}
}
