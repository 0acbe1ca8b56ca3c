package examples_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/deploy"
	"github.com/flowledger/flowledger/model"
)

// recipes hold what the text under each heading of docs/approvals.md says.
var recipes = map[string]func(request){
	"Approvals":                          func(r request) { r.approve("mia").is("completed") },
	"People and groups":                  func(r request) { r.is("hana mia").approve("hana").is("completed") },
	"The starter's manager":              func(r request) { r.is("mia") },
	"More people above an amount":        func(r request) { r.is("ada mia").approve("mia").is("ada") },
	"Nobody to ask":                      func(r request) { r.is("hana") },
	"Never the starter":                  func(r request) { r.is("mia") },
	"Up the chain":                       func(r request) { r.is("mia").approve("mia").is("ada") },
	"Not the starter, but their manager": func(r request) { r.is("mia") },
	"Nobody approves twice":              func(r request) { r.approve("mia").is("ada").approve("ada").is("completed") },
	"Four eyes":                          func(r request) { r.approve("finn").is("rosa").approve("rosa").is("completed") },
	"Countersign": func(r request) {
		r.is("finn rosa").approve("rosa").is("finn").finish("finn", reject).is("rejected")
	},
	"One after another": func(r request) { r.is("mia").approve("mia").is("ada").approve("ada").is("completed") },
	"Vote": func(r request) {
		r.approve("ada", "finn").finish("hana", reject).is("mia rosa").approve("mia").is("completed")
	},
	"Several items for a pool": func(r request) { r.approve("finn").is("finn rosa").approve("finn").is("completed") },
	"Rejection": func(r request) {
		r.finish("mia", reject).is("lin").approve("lin", "mia").is("completed")
	},
	"The route": func(r request) {
		r.finish("mia", api.Finish{Choices: api.Choices{Route: "triage-legal"}}).is("ada")
	},
	"Forms": func(r request) {
		r.finish("mia", api.Finish{Variables: vars{"granted": 2}}).is("completed")
	},
	"Escalate":           func(r request) { r.afterDeadline().is("ada") },
	"Silence is consent": func(r request) { r.afterDeadline().is("completed") },
	"Take another way":   func(r request) { r.afterDeadline().is("hana") },
	"People, deadline and count": func(r request) {
		r.finish("mia", api.Finish{Choices: api.Choices{
			Executors: map[string][]string{"review": {"finn", "rosa"}},
			Deadlines: map[string]model.Duration{"review": "48h"}, Counts: map[string]int{"review": 2},
		}}).approve("finn").is("finn rosa").approve("rosa").is("completed")
	},
	"Reminders": func(r request) {
		r.await(func() bool {
			sent, err := r.admin.Events(r.Context(), api.EventQuery{Type: "WorkItemsReminded"})
			return err == nil && len(sent.Items) == 3
		})
	},
	"Copies": func(r request) {
		copies, err := r.engine.As("default", "hana").Inbox(r.Context(), api.InboxQuery{View: api.InboxCC})
		if len(copies.Items) != 1 {
			r.Errorf("got %v and %v", copies, err)
		}
	},
	"Who may start": func(r request) {
		_, err := r.engine.As("default", "hana").StartInstance(r.Context(),
			api.StartInstance{DefinitionID: r.now().DefinitionID, Variables: vars{"amount": 1}})
		if api.CodeOf(err) != api.Forbidden {
			r.Errorf("got %v", err)
		}
	},
}

func (r request) afterDeadline() request {
	r.await(func() bool { return len(r.items("mia")) == 0 })
	return r
}

func TestTheManualsRecipesDoWhatItSays(t *testing.T) {
	manual, err := os.ReadFile("../docs/approvals.md")
	if err != nil {
		t.Fatal(err)
	}
	o, heading, found := openOffice(t), "", 0
	text := strings.NewReplacer("\r", "", "after: 48h", "after: 1ms", "every: 24h", "every: 1ms").
		Replace(string(manual))
	for _, part := range regexp.MustCompile("(?ms)^#+ ([^\n]+)$|^```yaml\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		if part[1] != "" {
			heading = part[1]
			continue
		}
		found++
		t.Run(heading, func(t *testing.T) {
			o := office{t, o.engine, o.admin}
			if recipes[heading] == nil {
				t.Fatal("no test says what this recipe does")
			}
			id := fmt.Sprint("recipe", found)
			o.deploy(deploy.File{Path: id + ".yaml", Source: []byte(wholeModel(strings.TrimPrefix(part[2], "id: leave\n")))})
			recipes[heading](o.start(id, vars{"amount": 5000}))
		})
	}
	if found != len(recipes) {
		t.Errorf("the manual has %d recipes, and the test %d", found, len(recipes))
	}
}

func TestTheManualsClaimIsComputedAndNamed(t *testing.T) {
	o := openOffice(t)
	manual, err := os.ReadFile("../docs/forms.md")
	o.check(err)
	o.deploy(deploy.File{Path: "claim.yaml", Source: regexp.MustCompile("(?s)```yaml(.*?)```").FindSubmatch(manual)[1]})
	claim := o.start("claim", vars{"purpose": "Ink", "lines": []vars{{"what": "ink", "price": 0.1, "count": 3}}})
	if name := claim.is("mia").approve("mia").is("finn rosa").now().Name; name != "Ink, 0.3 EUR" {
		t.Errorf("it is called %q", name)
	}
}

// wholeModel puts a list of nodes in a row between a start and an end.
func wholeModel(recipe string) string {
	if !strings.HasPrefix(recipe, "- ") {
		return recipe
	}
	lines, from := "", "start"
	for _, node := range regexp.MustCompile(`(?m)^- \{?id: (\w+)`).FindAllStringSubmatch(recipe+"- id: end", -1) {
		lines, from = lines+fmt.Sprintf("- {from: %s, to: %s}\n", from, node[1]), node[1]
	}
	return "nodes:\n- {id: start, type: start}\n" + recipe + "- {id: end, type: end}\nlines:\n" + lines
}
