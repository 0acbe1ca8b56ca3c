package instance_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

var rewrite = flag.Bool("rewrite", false, "write what the scripts give into them")

// TestRules runs the scripts in testdata. A script is paragraphs: a "model" (see sketch) that
// begins a new instance, or commands, then "----", then what the last one records and where
// that leaves the instance. A command is "VERB NODE {arguments}". Visits themselves are not shown.
func TestRules(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.txt")
	if len(files) == 0 {
		t.Fatal("there are no scripts")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			if testing.Short() && filepath.Base(file) == "long_runs.txt" {
				t.Skip("it writes megabytes")
			}
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			s := script{t: t}
			paragraphs := strings.Split(strings.TrimSpace(string(text)), "\n\n")
			for i, paragraph := range paragraphs {
				paragraphs[i] = s.run(paragraph)
			}
			s.checkWhatIf()
			if got := strings.Join(paragraphs, "\n\n") + "\n"; *rewrite {
				err = os.WriteFile(file, []byte(got), 0o644)
			} else if difference := cmp.Diff(string(text), got); difference != "" {
				err = fmt.Errorf("(-want +got):\n%s", difference)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

type script struct {
	t *testing.T
	*world
	first *graph.Graph
	// next is the version that "migrate" moves to and "what-if" tries.
	next *graph.Graph
}

func (s *script) run(paragraph string) string {
	input, _, _ := strings.Cut(paragraph, "\n----")
	rows := slices.DeleteFunc(strings.Split(input, "\n"), func(row string) bool { return strings.HasPrefix(row, "#") })
	if rows[0] == "model" || rows[0] == "version" {
		g := graph.Compile(sketch(s.t, rows[1:]))
		s.next = g
		if rows[0] == "model" {
			s.checkWhatIf()
			s.world, s.first = newWorld(s.t, g), g
		}
		if faults := errorsOf(g); faults != nil {
			return input + "\n----\n" + strings.Join(faults, "\n")
		}
		return input
	}
	var output []string
	for i, row := range rows {
		var err error
		output, err = s.command(row)
		if err != nil && i < len(rows)-1 {
			s.t.Fatalf("%s: %v, in:\n%s", row, err, input)
		} else if err != nil {
			output = []string{fmt.Sprintf("refused %s: %v", api.CodeOf(err), err)}
		}
	}
	return input + "\n----\n" + strings.Join(output, "\n")
}

// checkWhatIf holds every script to the rule that an unchanged model makes no difference.
func (s *script) checkWhatIf() {
	if s.world == nil || s.first != s.graph {
		return
	}
	s.groups, s.successors = nil, map[string]string{"ana": "", "mia": "bo"}
	if found, err := instance.WhatIf("i", s.history, s.graph, s.world); found != nil || err != nil {
		s.t.Errorf("what-if on the same model gives %+v, %v", found, err)
	}
}

type arguments struct {
	api.Finish
	By, To, Error, Of string
	Status            api.Status
	Broadcast         bool
	// Undoes gives a child work to undo, and Code is the status of an answer.
	Undoes bool
	Code   int
	Nodes  map[string]string
	With   model.Variables
	Remove []string
	// At and From are the nodes of a start or a move, and Import is all of one.
	At, From []string
	Import   api.ForeignInstance
}

func (s *script) command(row string) ([]string, error) {
	head, rest, hasArguments := strings.Cut(row, " {")
	verb, target, _ := strings.Cut(head, " ")
	a := arguments{By: instance.RootActor, Status: api.StatusCompleted}
	if verb == "start" {
		a.By = "lin"
	}
	if hasArguments {
		fromYAML(s.t, "{"+rest, &a)
	}
	a.Variables, a.Import.StartedAt = a.With, s.now.Add(-time.Hour)
	switch verb {
	case "needs":
		needs, err := instance.Needs(s.state, instance.Finish{Item: s.item(target, a), Finish: a.Finish}, s.env(a.By))
		return []string{asJSON(needs)}, err
	case "variables":
		return []string{asJSON(s.state.Values)}, nil
	case "what-if":
		found, err := instance.WhatIf("i", s.history, s.next, s.world)
		return []string{asJSON(found)}, err
	case "actions":
		return []string{asJSON(s.state.PresentItem(s.state.Item(s.item(target, a)), s.env(a.By)).Actions)}, nil
	case "disable":
		s.successors[target] = a.To
		return nil, nil
	case "delegate":
		s.delegations[a.To] = append(s.delegations[a.To], instance.Delegation{User: target})
		return nil, nil
	case "admin":
		s.admin = target
		return nil, nil
	case "items":
		return s.openItems(), nil
	case "run-on":
		appends := s.runOn()
		return append([]string{fmt.Sprint(len(appends), " more appends")}, s.describe(appends[len(appends)-1])...), nil
	case "wait":
		return s.wait(target)
	case "lease", "complete", "fail", "answer":
		id := s.visit(target)
		activate := instance.ActivateJob{Visit: id, LeaseHash: "x", For: time.Minute}
		if v := s.state.JobVisit(id); v != nil && v.Job != nil {
			activate.Type = v.Job.Type
		}
		if _, err := s.do(a.By, activate); err != nil {
			return nil, err
		}
		if verb == "lease" {
			return []string{activate.Type + " " + asJSON(s.state.JobVisit(id).Job.Inputs)}, nil
		}
	}
	batch, err := s.do(a.By, s.commandFor(verb, target, a))
	return s.describe(batch), err
}

func (s *script) commandFor(verb, target string, a arguments) instance.Command {
	lease := instance.Lease{Visit: s.visit(target), Hash: "x"}
	child := &instance.State{Phase: a.Status, Values: a.With, Outcome: a.Outcome, EndedAt: s.now}
	if v := s.state.Visit(lease.Visit); v != nil && v.Call != nil {
		child.ID, child.Parent = v.Call.ChildID, &events.Parent{Visit: v.Visit}
	}
	if a.Undoes {
		_ = child.Apply(&events.UndoKept{Number: 1}, s.now, a.By) // It is an instance's fact.
	}
	item, response := s.item(target, a), instance.Response{Status: a.Code, Body: map[string]any(a.With)}
	origin := events.Origin{Starter: a.By, Variables: a.With, Binding: events.Binding{Version: 1}}
	command, known := map[string]instance.Command{
		"start":        instance.Create{Origin: origin, Choices: a.Choices, At: a.At},
		"move":         instance.Move{From: a.From, To: a.At},
		"import":       instance.Import{Source: "Activiti", Origin: origin, Foreign: &a.Import},
		"finish":       instance.Finish{Item: item, Finish: a.Finish},
		"claim":        instance.Claim{Item: item},
		"release":      instance.Release{Item: item},
		"forward":      instance.Forward{Item: item, To: a.To},
		"add-signer":   instance.AddSigner{Item: item, User: a.To},
		"hand-over":    instance.HandOver{Item: item, From: a.Of, To: a.To},
		"return":       instance.Return{Item: item, To: a.To},
		"complete":     instance.CompleteJob{Lease: lease, Variables: a.With},
		"fail":         instance.FailJob{Lease: lease, Message: "the bank is down", Error: a.Error, Variables: a.With},
		"message":      instance.Deliver{Name: target, Variables: a.With, Broadcast: a.Broadcast},
		"confirm":      instance.ConfirmDelivery{Visit: lease.Visit},
		"child":        instance.HearChild{Child: child},
		"throw":        instance.CatchFromChild{Visit: lease.Visit, ChildID: child.ID, Code: a.Error},
		"patch":        instance.Patch{Variables: a.With, Remove: a.Remove},
		"continue":     instance.Continue{},
		"migrate":      instance.Migrate{To: events.Binding{Version: 2}, Graph: s.next, Nodes: a.Nodes},
		"cancel":       instance.Cancel{},
		"suspend":      instance.Suspend{},
		"resume":       instance.Resume{},
		"answer":       instance.AnswerJob{Lease: lease, Response: response},
		"expect-undo":  instance.ExpectUndo{Visit: lease.Visit, ChildID: child.ID},
		"child-undone": instance.HearUndone{ChildID: s.lastUndo().ChildID},
		"skip-undo":    instance.SkipUndo{},
		"delete":       instance.Delete{},
		"remind":       instance.Remind{},
		"retry":        instance.Retry{},
	}[verb]
	if !known {
		s.t.Fatalf("there is no command %q", verb)
	}
	return command
}

// item picks an open item at a node: that of the person named, else the first.
func (s *script) item(node string, a arguments) (found events.ItemNumber) {
	for _, item := range slices.Backward(s.state.Items) {
		if item.Node == node && (item.Assignee == a.Of || a.Of == "" && item.Assignee == a.By) && item.Assignee != "" {
			return item.Number
		} else if item.Node == node {
			found = item.Number
		}
	}
	return found
}

func (s *script) openItems() (rows []string) {
	for _, item := range s.state.Items {
		rows = append(rows, fmt.Sprintf("%d %s %v", item.Number, item.Node, item.Holders()))
	}
	return rows
}

// visit finds what waits at a node, or else its job that was cut short. The node "undo" is the undo in hand.
func (s *script) visit(node string) events.VisitID {
	if node == "undo" {
		return s.lastUndo().Visit
	}
	for _, v := range s.state.Visits {
		if v.Node == node && (v.Job != nil || v.Call != nil || v.Delivery != nil) {
			return v.Visit
		}
	}
	for _, id := range s.cutShort() {
		if s.state.JobVisit(id).Node == node {
			return id
		}
	}
	return 0
}

func (s *script) wait(text string) ([]string, error) {
	duration, err := time.ParseDuration(text)
	s.now = s.now.Add(duration)
	var all []events.Event
	var ids []events.VisitID
	for _, v := range s.state.Visits {
		ids = append(ids, v.Visit)
	}
	for _, id := range append(ids, s.cutShort()...) {
		if err == nil {
			var batch []events.Event
			batch, err = s.do(instance.SystemActor, instance.FireTimer{Visit: id})
			all = append(all, batch...)
		}
	}
	return s.describe(all), err
}

// alwaysShown are the events that are shown even of a large append.
var alwaysShown = []string{"IncidentRaised", "RunPaused"}

var unshown = []string{
	"visit", "visits", "item", "items", "tokens", "undone", "scope", "stage", "childId", "children", "versionId",
	"model", "definitionId", "leaseHash", "steps", "from", "spans", "number",
}

func (s *script) describe(batch []events.Event) (rows []string) {
	for _, e := range batch {
		if strings.HasPrefix(e.Type, "Node") || events.Size(batch) > 50_000 && !slices.Contains(alwaysShown, e.Type) {
			continue
		}
		var data map[string]json.RawMessage
		if err := json.Unmarshal(e.Data, &data); err != nil {
			s.t.Fatal(err)
		}
		row := []string{e.Type}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			if !slices.Contains(unshown, key) && e.Type != "InstanceStarted" &&
				(key != "candidates" || data["assignee"] == nil) {
				row = append(row, key+"="+strings.NewReplacer(`\"`, "'", `"`, "").Replace(string(data[key])))
			}
		}
		rows = append(rows, strings.Join(row, " "))
	}
	shown := s.state.Present(s.graph, 0)
	standing := strings.TrimSpace(fmt.Sprintf("= %s %s", shown.Status, strings.Join(shown.Active, " ")))
	if len(shown.Undoing) > 0 {
		standing += ", undoing " + strings.Join(shown.Undoing, " ")
	}
	return append(rows, standing)
}

func asJSON[T any](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}
