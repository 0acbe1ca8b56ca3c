package activiti_test

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flowledgertest"
	"github.com/flowledger/flowledger/internal/formats"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

var (
	runs  = flag.Int("runs", 200, "how many seeded runs to compare with Activiti")
	files = flag.String("files", "", "also compare the Activiti files that match this `PATTERN`")
)

const runsPerFile, mostSteps = 4, 40

func TestGeneratedFilesRunAsOnActiviti(t *testing.T) {
	j := startJudge(t, "activiti7", inMemory)
	for seed, compared := uint64(0), 0; compared < *runs; seed++ {
		source := generate(seed, false)
		if saysThatItDiffers(source) {
			t.Logf("seed %d is imported with a warning that it runs differently", seed)
			continue
		}
		compared += runsPerFile
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if refusal := compareFile(t, j, source, seed); refusal != "" {
				t.Error(refusal)
			}
			if t.Failed() {
				t.Log(source)
			}
		})
	}
}

func saysThatItDiffers(source string) bool {
	_, drafts, err := formats.New().Read(api.File{Source: []byte(source)})
	return err == nil && slices.ContainsFunc(drafts[0].Problems, func(p model.Problem) bool {
		return strings.Contains(p.Message, "Activiti may hold")
	})
}

func TestYourOwnFilesRunAsOnActiviti(t *testing.T) {
	if *files == "" {
		t.Skip("name them with -files")
	}
	j := startJudge(t, "activiti7", inMemory)
	for _, path := range Must(filepath.Glob(*files)) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source := Must(os.ReadFile(path))
			if !strings.Contains(string(source), "http://activiti.org/bpmn") {
				t.Skip("it is not for Activiti")
			}
			if strings.Contains(string(source), "$INITIATOR") {
				t.Skip("the engine alone takes $INITIATOR for a user; its applications mean the starter, as we do")
			}
			if refusal := compareFile(t, j, string(source), 1); refusal != "" {
				t.Skip(refusal)
			}
		})
	}
}

// compareFile says why, if the file cannot be compared.
func compareFile(t *testing.T, j judge, source string, seed uint64) (refusal string) {
	return compareRuns(t, j, source, seed, (*comparison).run)
}

func compareRuns(t *testing.T, j judge, source string, seed uint64, run func(*comparison) string) (refusal string) {
	kit := flowledgertest.New(t)
	verdict, err := kit.Engine.Admin("").Validate(t.Context(), api.File{Source: []byte(source)})
	callsItsOwn := strings.Contains(source, `calledElement="callee"`)
	if err != nil || !verdict.Valid && !callsItsOwn {
		return fmt.Sprint("it is refused here: ", verdict.Problems, err)
	}
	if failure := j.obey(t, order{Verb: "deploy", Source: source}).Failure; failure != "" {
		return "Activiti refuses it: " + failure
	}
	Must(kit.Engine.Admin("").PutUser(t.Context(), "lin", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
	_, drafts, _ := formats.New().Read(api.File{Source: []byte(source)})
	for _, draft := range slices.Backward(drafts) { // Callees come after their callers.
		save := api.SaveDraft{File: api.File{Source: []byte(source)}, DefinitionID: draft.Model.ID, Publish: true}
		Must(kit.Engine.Admin("").SaveDraft(t.Context(), save))
	}
	for number := range uint64(runsPerFile) {
		c := &comparison{t: t, judge: j, kit: kit, model: &drafts[0].Model, dice: rand.New(rand.NewPCG(seed, number))}
		c.source = source
		if failure := run(c); failure != "" {
			return "Activiti fails: " + failure
		}
	}
	return ""
}

// comparison is one instance on both engines.
type comparison struct {
	t      *testing.T
	judge  judge
	kit    *flowledgertest.Kit
	model  *model.Model
	dice   *rand.Rand
	source string
	// ids are our instances, which all get the same steps.
	ids, steps []string
	// holds leaves the other engine's async work undone.
	holds bool
}

func pick[T any](dice *rand.Rand, among ...T) T { return among[dice.IntN(len(among))] }

// run gives Activiti's failure, if a step has one.
func (c *comparison) run() string {
	defer c.cancel()
	theirs := c.start()
	for step, goesOn := 0, true; goesOn && step < mostSteps && theirs.Failure == ""; step++ {
		if difference := c.difference(c.ids[0], theirs); difference != "" {
			c.t.Error(difference)
			break
		}
		theirs, goesOn = c.step(theirs)
	}
	return theirs.Failure
}

// step does one of the things that can be done, if any can.
func (c *comparison) step(theirs standing) (next standing, couldGoOn bool) {
	var possible []func() standing
	for _, open := range theirs.Tasks {
		possible = append(possible, func() standing { return c.complete(open) })
	}
	for _, name := range theirs.Messages {
		possible = append(possible, func() standing { return c.send(name) })
	}
	if due := theirs.Due; due != 0 {
		possible = append(possible, func() standing { return c.waitUntil(time.UnixMilli(due)) })
	}
	if possible == nil {
		return theirs, false
	}
	return pick(c.dice, possible...)(), true
}

func (c *comparison) cancel() {
	for _, id := range c.ids {
		if c.kit.Instance(id).EndedAt == nil {
			Must(c.admin().CancelInstance(c.t.Context(), id, ""))
		}
	}
}

func (c *comparison) admin() api.Service { return c.kit.Engine.Admin("") }

func (c *comparison) tell(o order) standing {
	o.Now, o.Holds = c.kit.Clock.Now().UnixMilli(), c.holds
	c.steps = append(c.steps, fmt.Sprint(o.Verb, " ", o.Name, " ", o.Assignee, " ", o.Variables))
	return c.judge.obey(c.t, o)
}

// peopleVariable finds those that an application would give at the start.
var peopleVariable = regexp.MustCompile(`:(assignee|candidateUsers|candidateGroups|collection)="[$#]\{(\w+)\}"`)

func (c *comparison) start() standing {
	variables := model.Variables{
		"boss": pick(c.dice, "mia", "max"), "team": pick(c.dice, "hr", "it"), "starter": "sue", "count": 0,
		"signers": []any{"ana", "bo", "cy"}[:c.dice.IntN(4)], "kind": pick(c.dice, "INK", "pen", "ink"),
		"amount": pick[any](c.dice, 5, 100, "250", 99.5),
	}
	results := map[string]work{}
	for node := range c.model.AllNodes() {
		if node.Type != model.Service {
			continue
		}
		result := work{Variables: model.Variables{"result_" + node.ID: c.dice.IntN(3)}}
		if strings.HasPrefix(node.ID, "risky") && c.dice.IntN(2) == 0 {
			result.Error = "FAILED"
		}
		results[node.ID] = result
		c.kit.Handle(node.Job, func(_ context.Context, job api.Job) (model.Variables, error) {
			if code := results[job.Node].Error; code != "" {
				return nil, &api.Thrown{Code: code}
			}
			return results[job.Node].Variables, nil
		})
	}
	for _, named := range peopleVariable.FindAllStringSubmatch(c.source, -1) {
		if _, isSet := variables[named[2]]; !isSet && named[2] != "who" && named[2] != "owner" {
			variables[named[2]] = map[bool]any{false: "ana", true: []any{"ana", "bo"}}[named[1] == "collection"]
		}
	}
	c.fill(variables, c.model.Inputs)
	theirs := c.tell(order{Verb: "start", Key: c.model.ID, Variables: variables, Work: results})
	if theirs.Failure == "" {
		c.ids = []string{c.kit.Start(c.model.ID, "lin", variables)}
	}
	return theirs
}

// fill answers a form as a person could.
func (c *comparison) fill(variables model.Variables, fields []model.Field) {
	for _, field := range fields {
		switch {
		case field.Options != nil:
			variables[field.Name] = pick(c.dice, field.Options.All()...).Value
		case field.Type == model.TypeBoolean:
			variables[field.Name] = c.dice.IntN(2) == 0
		case field.Type == model.TypeString:
			variables[field.Name] = pick(c.dice, "true", "false")
		case field.Type == model.TypeDate && field.DatePattern == "":
			variables[field.Name] = "2030-01-31"
		case field.Type == "", field.Type == model.TypeInteger, field.Type == model.TypeNumber:
			variables[field.Name] = pick(c.dice, 0, 2, 3, 1000)
		}
	}
}

// openItems are those of an instance and of all that it has called.
func (c *comparison) openItems(id string) []api.WorkItem {
	items := c.kit.Instance(id).WorkItems
	if strings.Contains(c.source, "callActivity") {
		query := api.InstanceQuery{ParentID: id, Status: api.StatusRunning}
		for _, child := range Must(c.admin().Instances(c.t.Context(), query)).Items {
			items = append(items, c.openItems(child.ID)...)
		}
	}
	return items
}

func (c *comparison) itemFor(id string, open task) api.WorkItem {
	items := c.openItems(id)
	return items[slices.IndexFunc(items, func(i api.WorkItem) bool {
		return i.Node == open.Node && i.Assignee == open.Assignee
	})]
}

func (c *comparison) complete(open task) standing {
	variables := model.Variables{}
	if form := c.itemFor(c.ids[0], open).Form; form != nil {
		c.fill(variables, form.Fields)
		delete(variables, "signers") // A number would not do for it.
	}
	theirs := c.tell(order{Verb: "complete", Name: open.Node, Assignee: open.Assignee, Variables: variables})
	for i := 0; i < len(c.ids) && theirs.Failure == ""; i++ {
		_, err := c.admin().Finish(c.t.Context(), c.itemFor(c.ids[i], open).ID, api.Finish{Variables: variables})
		OK(c.t, err)
	}
	return theirs
}

func (c *comparison) send(name string) standing {
	for _, id := range c.ids {
		_, err := c.admin().SendMessage(c.t.Context(), api.Message{Name: name, InstanceID: id})
		OK(c.t, err)
	}
	return c.tell(order{Verb: "message", Name: name})
}

func (c *comparison) waitUntil(due time.Time) standing {
	c.kit.Advance(max(due.Sub(c.kit.Clock.Now()), 0))
	return c.tell(order{Verb: "wait"})
}

// difference compares open tasks, their people, the variables, and whether it has ended.
func (c *comparison) difference(id string, theirs standing) string {
	c.kit.Settle()
	shown := c.kit.Instance(id)
	ours := standing{Variables: shown.Variables, Ended: shown.EndedAt != nil}
	for _, item := range c.openItems(id) {
		people := item.Candidates
		ours.Tasks = append(ours.Tasks, task{item.ID, item.Node, item.Assignee, people.UserIDs, people.GroupIDs})
	}
	if ours.String() == theirs.String() {
		return ""
	}
	return fmt.Sprintf("after\n  %s\nthere: %s\nhere:  %s %v", strings.Join(c.steps, "\n  "), theirs, ours,
		shown.Incidents)
}

func (s standing) String() string {
	var tasks []string
	for _, open := range s.Tasks {
		users, groups := slices.Sorted(slices.Values(open.Users)), slices.Sorted(slices.Values(open.Groups))
		tasks = append(tasks, fmt.Sprint(open.Node, "=", open.Assignee, users, groups))
	}
	slices.Sort(tasks)
	variables := maps.Clone(s.Variables)
	maps.DeleteFunc(variables, func(_ string, value any) bool { return value == nil })
	return fmt.Sprint(tasks, " ended=", s.Ended, " ", variables)
}
