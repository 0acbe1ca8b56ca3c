package console_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design/templates"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

const commented = `# Ask Finn before changing this.
id: claim
inputs:
  - {name: amount, label: Amount, type: decimal}  # with tax
  - {name: why, label: Why, type: text}
nodes:
  - {id: start, type: start}
  - {id: check, type: task, name: Check, candidate: {userIds: [mia], groupIds: [hr]},
     deadline: {after: PT48H}, x-owner: finn}
  - {id: end, type: end}
lines:
  - {from: start, to: check}
  - {from: check, to: end, condition: amount > 0}
`

// sitting is the designer as its script drives it.
type sitting struct {
	visitor
	address string
	page    answer
}

func (v visitor) design(address string) *sitting {
	return &sitting{v.with("Flowledger-Draft", "yes"), address, v.get(address).is(http.StatusOK)}
}

var (
	aControl = regexp.MustCompile(
		`(?s)<input ([^>]*)>|<textarea ([^>]*)>\n(.*?)</textarea>|<select ([^>]*)>(.*?)</select>`,
	)
	aTemplate = regexp.MustCompile(`(?s)<template.*?</template>`)
)

// values are what a browser would send of the page's form.
func (s *sitting) values() url.Values {
	values := url.Values{}
	attribute := func(name, of string) string {
		return html.UnescapeString(strings.Join(groupsOf(`(?:^| )`+name+`="([^"]*)"`, of), ""))
	}
	_, form, _ := strings.Cut(aTemplate.ReplaceAllString(s.page.html, ""), `<form class="designer"`)
	for _, found := range aControl.FindAllStringSubmatch(form, -1) {
		name, kind := attribute("name", found[1]+found[2]+found[4]), attribute("type", found[1])
		switch {
		case found[2] != "":
			values.Add(name, html.UnescapeString(found[3]))
		case found[4] != "":
			options := slices.Concat(groupsOf(`value="([^"]*)" selected`, found[5]), groupsOf(`value="([^"]*)"`, found[5]))
			values.Add(name, html.UnescapeString(options[0]))
		case kind != "checkbox" && kind != "radio" || strings.Contains(found[1], " checked"):
			values.Add(name, attribute("value", found[1]))
		}
	}
	return values
}

// edit takes pairs of a control and its new value.
func (s *sitting) edit(edit string, pairs ...string) answer {
	s.t.Helper()
	values := s.values()
	values.Set("edit", edit)
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(s.page.html, `name="`+pair[0]) {
			s.t.Fatalf("the page has no control %s: %v", pair[0], values)
		}
		values.Set(pair[0], pair[1])
	}
	s.page = s.postValues(s.address, values).is(http.StatusOK)
	return s.page
}

func (s *sitting) source() string { return s.values().Get("source") }

func (s *sitting) has(texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		if !strings.Contains(s.source(), text) {
			s.t.Errorf("the source lacks %q:\n%s", text, s.source())
		}
	}
}

func designClaim(t *testing.T) *sitting {
	o := newOffice(t)
	o.deploy(commented)
	return o.as("omar").design("/definitions/claim/edit")
}

func TestAPanelThatIsLeftAloneChangesNothing(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	sources := []string{commented, trip}
	for _, template := range templates.All(translate.English) {
		sources = append(sources, string(template.Source))
	}
	for i, source := range sources {
		id := fmt.Sprint("d", i)
		draft := api.SaveDraft{DefinitionID: id, File: api.File{Source: []byte(source)}}
		m := must(o.admin.SaveDraft(t.Context(), draft))[0].Model
		s, picks := o.as("omar").design("/definitions/"+id+"/edit"), []string{"/pick", "/tab/form"}
		for _, input := range m.Inputs {
			picks = append(picks, "/pick/field/"+input.Name)
			for _, column := range input.Fields.All() {
				picks = append(picks, "/pick/field/"+column.Name+"//"+input.Name)
			}
		}
		for _, node := range m.Nodes {
			picks = append(picks, "/pick/step/"+node.ID)
		}
		for _, line := range m.Lines {
			picks = append(picks, "/pick/line/"+line.ID)
		}
		for _, pick := range picks {
			s.edit(pick)
			s.edit("/set").lacks(`class="fault"`, "%!")
			if s.source() != source {
				t.Fatalf("%s makes this of %s:\n%s", pick, m.Name, s.source())
			}
		}
	}
}

func TestAnEditChangesOnlyTheLinesConcerned(t *testing.T) {
	t.Parallel()
	s := designClaim(t)
	s.edit("/pick/step/check")
	s.edit("/set", "name", "Review")
	equal(t, "the source", s.source(), strings.Replace(commented, "name: Check", "name: Review", 1))
	s.edit("/set", "deadline.after", "soon").blames("deadline.after", "")
	s.has("PT48H")
}

func TestEachWayOfAskingCanBeChosen(t *testing.T) {
	t.Parallel()
	s := designClaim(t)
	must(s.admin.PutDepartment(t.Context(), "shop", api.PutDepartment{Name: "Shop"}))
	must(s.admin.PutDecisionTable(t.Context(), "limits", []byte("Amount,=approver\n> 10,finn\n,rosa\n")))
	s.edit("/tab/form")
	s.edit("/field/user")
	s.edit("/set", "label", "Budget owner")
	s.edit("/pick/step/check")
	s.edit("/set/remove/candidate.1")
	for _, way := range [][4]string{
		{"managers", "2", "managers(starter, 2)", "Starter's managers"},
		{"head", "", "head(user(starter)?.department)", "Department head"},
		{"departments", "shop", "departmentIds: [shop]", "Shop"},
		{"groups", "managers, nobodies", "groupIds: [managers, nobodies]", "Nobody is in nobodies yet"},
		{"form", "budget_owner", "expression: budget_owner", "Budget owner"},
		{"chosen", "", "chosenAt: start", "Chosen on the way"},
		{"table", "limits", `"Amount": amount`, "From a decision table"},
	} {
		s.edit("/set", "candidate.0.kind", way[0])
		if way[1] != "" {
			s.edit("/set", "candidate.0."+way[0], way[1])
		}
		s.has(way[2])
		s.page.is(http.StatusOK, way[3]).lacks("badge bad")
	}
	s.edit(
		"/set",
		"ifStarter",
		"manager",
		"mode",
		"vote",
		"remind.every",
		"1",
		"sight.why",
		"hidden",
		"sight.amount",
		"changes",
	)
	s.has("ifStarter: manager", "excludeStarter: true", "mode: vote", "every: P1D", "visibleTo: []", "edit: [amount]")
	s.edit("/tab/trial")
	s.edit("", "var.amount", "11").is(http.StatusOK, "Finn Larsen").lacks("Rosa Marin")
}

func TestAConditionIsBuiltOrTyped(t *testing.T) {
	t.Parallel()
	s := designClaim(t)
	s.edit("/pick/line/check-end")
	s.edit("/set/add/condition")
	s.edit("/set", "condition.1.field", "why")
	s.has("condition: amount > 0}")
	s.edit("/set", "condition.1.why.operator", "contains", "condition.1.why.value", `"><b>`, "condition.joint", "or").
		is(http.StatusOK, `Amount over 0 or Why contains "><b>`).lacks("<b>")
	s.edit("/set/remove/condition.0")
	s.has(`(why ?? "") contains "\"><b>"`)
	s.edit("/set", "condition.typed", "yes")
	s.edit("/set", "condition.formula", "amount >").is(http.StatusOK, "The line “Check → End”", "not a valid expression")
}

func TestAFieldsNameFollowsAndItsRemovalSaysWhereItWasUsed(t *testing.T) {
	t.Parallel()
	s := designClaim(t)
	s.edit("/tab/form")
	s.edit("/pick/field/amount").is(http.StatusOK, "It is used in: Check → End")
	s.edit("/set", "name", "why").is(http.StatusOK, "is taken")
	s.edit("/set", "name", "sum_net", "label", "Net")
	s.has("name: sum_net, label: Net, type: decimal}  # with tax", "condition: sum_net > 0")
	s.edit("/move/1")
	s.edit("/remove").is(http.StatusOK, "The field is gone", "Check → End")
	s.edit("/field/choice")
	s.edit("/set/add/option")
	s.edit("/set", "option.0", "Smal")
	s.edit("/set", "option.0", "Small")
	s.has("value: Smal, label: Small")
}

func TestEveryKindOfStepIsInsertedSetUpAndRemoved(t *testing.T) {
	t.Parallel()
	s := designClaim(t)
	s.deploy(strings.Replace(commented, "id: claim", "id: other\noptions: {usableAsActivity: true}", 1))
	for kind, settings := range map[string][]string{
		"approval": nil, "copy": nil, "parallel": nil, "wait": {"after", "3"}, "workflow": {"callee", "other"},
		"http": {"connection", "erp", "path", "/orders"}, "job": {"job", "pay"},
		"set": {"values.0.name", "n", "values.0.formula", "amount * 2"},
	} {
		s.edit("/pick/gap/start-check")
		s.edit("/insert/" + kind)
		if kind == "set" {
			s.edit("/set/add/values")
		}
		s.edit("/set", settings...).lacks("badge bad")
		s.edit("/remove")
		equal(t, "the source after "+kind, s.source(), commented)
	}
	s.edit("/pick/step/check")
	s.edit("/connect", "connect.to", "check", "connect.on", "reject")
	s.edit("/set", "to", "end")
	s.has("from: check, to: end, on: reject")
	s.edit("/pick/step/end")
	s.edit("/remove").is(http.StatusOK, "needs its start and an end")
}

func TestAnImportedFileIsConvertedOnlyWhenAskedAndKeepsItsOriginal(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	original := bpmn("UTF-8", process("old", "Old", `<userTask id="#" name="Sign"/>`))
	o.deploy(original)
	omar := o.as("omar")
	s := omar.design("/definitions/old/edit")
	s.page.is(http.StatusOK, "Flowledger's own format", "The original stays with version 1.").lacks("handle")
	s.edit("/set")
	equal(t, "the source", s.source(), original)
	s.edit("/convert")
	s.edit("/pick/step/old-step")
	s.edit("/set", "name", "Countersign")
	omar.postValues(s.address, s.values()).leadsTo(s.address)
	equal(t, "the new format", must(o.admin.Source(t.Context(), "old", api.Latest)).Format, "yaml")
	equal(t, "the original", string(must(o.admin.Source(t.Context(), "old", "1")).Source), original)
}

func TestATemplateNeverTakesAnIDThatIsInUse(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	omar := o.as("omar").with("Accept-Language", "zh")
	for _, id := range []string{"seal", "seal-2"} {
		s := omar.design("/new-definition?template=seal")
		omar.postValues(s.address, s.values()).leadsTo("/definitions/" + id + "/edit")
		equal(t, "the name", o.definition(id, api.Latest).Name, "用印申请")
	}
	omar.get("/").leadsTo("/inbox")
	omar.get("/new-definition?template=none").is(http.StatusNotFound)
}

func TestWhatIfShowsRequestsOnlyToThoseWhoMayReadThem(t *testing.T) {
	t.Parallel()
	o, ctx := newOffice(t), t.Context()
	o.deploy(commented)
	start := api.StartInstance{DefinitionID: "claim", Name: "Taxi", Variables: model.Variables{"amount": 77}}
	id := must(o.engine.As("", "lin").StartInstance(ctx, start)).ID
	must(
		o.admin.SaveDraft(ctx,
			api.SaveDraft{File: api.File{Source: []byte(strings.Replace(commented, "[mia]", "[max]", 1))}}),
	)
	const page = "/definitions/claim/what-if"
	o.as("finn").get(page).is(http.StatusForbidden)
	o.as("omar").get(page).is(http.StatusOK, "1 of 1", "only the counts").lacks("Taxi", id, "Lin Wei", "Max Brandt")
	must(o.admin.SetDefinitionAccess(ctx, "claim", api.Access{Viewers: api.People{UserIDs: []string{"omar"}}}))
	for _, reader := range []string{"ada", "omar"} {
		o.as(reader).get(page).is(http.StatusOK, "Taxi", "Lin Wei", "77.00", "Max Brandt")
	}
}

func TestAWorkflowIsDownloadedAsBPMNAndSavedAgain(t *testing.T) {
	t.Parallel()
	s := designClaim(t)
	s.get("/definitions/claim/bpmn").is(http.StatusOK, "What BPMN cannot express", "Check", "Deadline")
	file := s.get("/definitions/claim/bpmn?download").is(http.StatusOK)
	equal(t, "the disposition", file.header.Get("Content-Disposition"), "attachment; filename=claim.bpmn")
	s.deploy(file.html)
	equal(t, "the latest version", s.definition("claim", api.Latest).Version, 1)
}

// BenchmarkDesigner inserts a step into a workflow of 100, and renames one, over HTTP.
func BenchmarkDesigner(b *testing.B) {
	o := newOffice(b)
	o.deploy(commented)
	s := o.as("omar").design("/definitions/claim/edit")
	s.edit("/pick/gap/start-check")
	for strings.Count(s.page.html, `class="handle step"`) < 100 {
		for _, kind := range []string{"condition", "approval", "approval", "parallel", "approval", "copy"} {
			s.edit("/pick/gap/" + groupsOf(`data-part="gap" data-id="([^"]*)"`, s.page.html)[1])
			s.edit("/insert/" + kind)
		}
	}
	for name, steps := range map[string][3]string{
		"insert": {"/pick/gap/start-check", "/insert/approval"}, "rename": {"/pick/step/check", "/set", "Review"},
	} {
		s.edit(steps[0])
		values := s.values()
		values.Set("edit", steps[1])
		values.Set("name", steps[2])
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.postValues(s.address, values).is(http.StatusOK)
			}
		})
	}
}
