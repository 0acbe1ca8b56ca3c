package examples_test

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/examples"
	"github.com/flowledger/flowledger/internal/cli/deploy"
	"github.com/flowledger/flowledger/model"
)

// chores are the tasks that approve nothing, so that a starter may do them.
var chores = []string{
	"Pack and ship",
	"Sign the contract",
	"Welcome on the first day",
	"Find a desk",
	"Accounts and computer",
	"Desk and badge",
	"Order it",
	"rework",
}

// everyExample gives the sources of the example files and of the manual's recipes, by where they are.
func everyExample(o office) map[string]string {
	sources := map[string]string{}
	paths, err := deploy.Find(examples.Files, ".")
	o.check(err)
	isPackage := func(path string) bool { return strings.HasSuffix(path, "package.yaml") }
	for _, path := range slices.DeleteFunc(paths, isPackage) {
		source, err := fs.ReadFile(examples.Files, path)
		o.check(err)
		sources[path] = string(source)
	}
	for _, page := range []string{"approvals.md", "forms.md"} {
		manual, err := os.ReadFile("../docs/" + page)
		o.check(err)
		for _, block := range regexp.MustCompile("(?ms)^```yaml\r?\n(.*?)^```").FindAllStringSubmatch(string(manual), -1) {
			if strings.Contains(block[1], "type: task") {
				sources[page+":\n"+block[1]] = wholeModel(block[1])
			}
		}
	}
	return sources
}

func TestNoExampleSkipsItsOnlyApprovalOrLetsItsStarterApprove(t *testing.T) {
	o := openOffice(t)
	for where, source := range everyExample(o) {
		draft, err := o.admin.SaveDraft(t.Context(), api.SaveDraft{DefinitionID: "d", File: api.File{Source: []byte(source)}})
		o.check(err)
		m, approvals := draft[0].Model, 0
		var sure []string
		for node := range m.AllNodes() {
			if node.Type != model.Task || slices.Contains(chores, node.Name) || slices.Contains(chores, node.ID) {
				continue
			}
			approvals++
			if !node.ExcludeStarter {
				t.Errorf("%s lets its starter approve at %q", where, node.ID)
			}
			if node.IfNobody != model.Skip && node.IfStarter != model.StarterSkip {
				sure = append(sure, node.ID)
			}
		}
		if approvals > 0 && endsWithout(m, "start", sure) {
			t.Errorf("%s can end with nobody asked", where)
		}
	}
}

// endsWithout reports whether some way from a node to an end passes none of some nodes.
func endsWithout(m *model.Model, from string, avoided []string) bool {
	return from == "end" || !slices.Contains(avoided, from) && slices.ContainsFunc(m.Lines, func(line model.Line) bool {
		return line.From == from && endsWithout(m, line.To, append(slices.Clip(avoided), from))
	})
}

func TestAClaimNeverComesBackToItsStarterOrGoesUnseen(t *testing.T) {
	o, ctx := openWith(t, "expense.yaml", "leave.yaml"), t.Context()
	claim := vars{"purpose": "travel", "lines": []vars{{"day": "2026-03-02", "what": "flight", "cost": 2000}}}
	r, mia := o.start("expense", claim), o.engine.As("default", "mia")
	item := r.items("mia")[0].ID
	_, err := mia.Delegate(ctx, api.NewDelegation{To: "lin"})
	o.check(err)
	_, forwarding := mia.Forward(ctx, item, api.Handover{To: "lin"})
	_, adding := mia.AddSigner(ctx, item, "lin")
	_, asDelegate := o.engine.As("default", "lin").Finish(ctx, item, api.Finish{})
	for _, err := range []error{forwarding, adding, asDelegate} {
		if api.CodeOf(err) != api.Forbidden {
			t.Errorf("got %v", err)
		}
	}

	startAs := func(user, definition string, variables vars) request {
		started, err := o.engine.As("default", user).StartInstance(ctx,
			api.StartInstance{DefinitionID: definition, Variables: variables})
		o.check(err)
		return request{o, started.ID}
	}
	startAs("ada", "expense", claim).is("finn rosa").approve("finn").is("finn rosa")
	startAs("ada", "leave", vars{"days": 1}).is("hana")
}
