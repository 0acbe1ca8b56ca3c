package diagram

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

// Reader is the person for whom a drawing is worded.
type Reader struct {
	Language translate.Language
	// User, Department and Workflow give the name for an id. Each may be nil.
	User, Department, Workflow func(id string) string

	// fields are those of the model being drawn.
	fields []model.Field
}

func (r Reader) say(p translate.Phrase, args ...any) string { return r.Language.Say(p, args...) }

func nameBy(lookUp func(string) string, id string) string {
	if lookUp == nil {
		return id
	}
	return cmp.Or(lookUp(id), id)
}

// name is never empty.
func (r Reader) name(n *graph.Node) string {
	switch caption := r.caption(n); {
	case caption != "":
		return caption
	case n.Type == model.Start:
		return r.say("step|Start")
	case n.Type == model.End:
		return r.say("step|End")
	case n.Type == model.Gateway && len(n.In) > 1 && len(n.Out) < 2:
		return r.say("Where branches meet")
	case n.Type == model.Gateway && n.Split == model.And:
		return r.say("Parallel branches")
	case n.Type == model.Gateway:
		return r.say("Branching")
	}
	return n.ID
}

// caption is what stands in or under a node.
func (r Reader) caption(n *graph.Node) string {
	switch {
	case n.Name != "":
		return n.Name
	case shapeOf(n) == card:
		return n.ID
	}
	switch spec := n.Spec.(type) {
	case *graph.Timer:
		if spec.Every != "" {
			return r.say("every %s", r.duration(spec.Every))
		}
		return cmp.Or(r.duration(spec.After), spec.Cron)
	case *graph.Message:
		return spec.Name
	case *graph.Condition:
		return string(spec.When)
	case *graph.Send:
		return spec.Message
	case *graph.Error:
		return spec.Code
	case *graph.Escalate:
		return spec.Code
	case *graph.Escalation:
		return spec.Code
	case *graph.Compensate:
		return r.say("step|Undo")
	case *graph.End:
		return cmp.Or(spec.Error, r.outcome(spec.Outcome))
	}
	return ""
}

func (r Reader) duration(written model.Duration) string {
	length, err := schedule.ParseDuration(written)
	if err != nil {
		return string(written)
	}
	return readable.Duration(r.Language, length)
}

func (r Reader) outcome(outcome model.Outcome) string {
	switch outcome {
	case model.Approve:
		return r.say("Approved")
	case model.Reject:
		return r.say("Rejected")
	case model.Timeout:
		return r.say("Time ran out")
	}
	return string(outcome)
}

// fate says in a word what a node's colour does, where that is not the usual.
func (r Reader) fate(l look) string {
	switch {
	case slices.Contains(l.classes, "rejected"):
		return r.say("Rejected")
	case slices.Contains(l.classes, "returned"):
		return r.say("Returned")
	case slices.Contains(l.classes, "skipped"):
		return r.say("Skipped")
	case slices.Contains(l.classes, "stopped"):
		return r.say("Not completed")
	}
	return ""
}

// detail is the small line under a card's name.
func (r Reader) detail(n *graph.Node) (detail string) {
	switch spec := n.Spec.(type) {
	case *graph.Task:
		detail = r.peopleOf(spec)
	case *graph.CopyTo:
		detail = r.say("Copy: %s", r.peopleOf(&graph.Task{Candidate: spec.CC}))
	case *graph.Call:
		detail = nameBy(r.Workflow, spec.DefinitionID)
	}
	if n.Type == model.Service || n.Type == model.HTTP || n.Type == model.Set || n.Type == model.Log {
		detail = r.say("Automatic")
	}
	if n.Each != nil {
		return strings.TrimPrefix(detail+" · "+r.say("repeated"), " · ")
	}
	return detail
}

// peopleOf names the first few of a task's people. An ellipsis stands for those who are asked only at times.
func (r Reader) peopleOf(task *graph.Task) string {
	const most = 4
	rules := slices.DeleteFunc(slices.Clone(task.Candidate), func(rule model.Rule) bool { return rule.When != "" })
	if len(rules) == 0 {
		rules = task.Candidate
	}
	var people []string
	for _, rule := range rules[:min(len(rules), most)] {
		people = append(people, r.namedBy(rule, most)...)
	}
	if len(rules) < len(task.Candidate) {
		people = append(people, "…")
	}
	if task.Assignee != "" {
		people = []string{r.workedOut(task.Assignee)}
	}
	names := cmp.Or(strings.Join(slices.Compact(people), r.say(", ")), r.say("the admins"))
	switch task.Mode {
	case model.All:
		return r.say("All: %s", names)
	case model.Sequence:
		return r.say("In turn: %s", names)
	case model.Vote:
		return r.say("Vote: %s", names)
	}
	return names
}

func (r Reader) namedBy(rule model.Rule, most int) (people []string) {
	for _, id := range rule.UserIDs[:min(len(rule.UserIDs), most)] {
		people = append(people, nameBy(r.User, id))
	}
	for _, id := range rule.GroupIDs[:min(len(rule.GroupIDs), most)] {
		people = append(people, r.say("group %s", id))
	}
	for _, id := range rule.DepartmentIDs[:min(len(rule.DepartmentIDs), most)] {
		people = append(people, nameBy(r.Department, id))
	}
	if expression := cmp.Or(rule.Expression, rule.GroupExpression); expression != "" {
		people = append(people, r.workedOut(expression))
	}
	if rule.Participant != "" {
		people = append(people, rule.Participant)
	}
	if rule.ChosenAt != "" {
		people = append(people, r.say("Chosen on the way"))
	}
	if len(people) == 0 {
		return []string{r.say("Nobody yet")}
	}
	return people
}

// usualRules are expressions without their spaces.
var usualRules = []struct {
	pattern *regexp.Regexp
	words   translate.Phrase
}{
	{regexp.MustCompile(`^starter$`), translate.Phrase("The starter")},
	{regexp.MustCompile(`^manager\(starter\)$`), translate.Phrase("Starter's manager")},
	{regexp.MustCompile(`^manager\(manager\(starter\)\)$`), translate.Phrase("Manager's manager")},
	{regexp.MustCompile(`^managers\(starter(,\d+)?\)$`), translate.Phrase("Starter's managers")},
	{regexp.MustCompile(`^head\([^()]*(\(\w+\))?[^()]*\)$`), translate.Phrase("Department head")},
	{regexp.MustCompile(`^heads\([^()]*(\(\w+\))?[^()]*\)$`), translate.Phrase("Department heads")},
	{regexp.MustCompile(`^decide\(`), translate.Phrase("From a decision table")},
	{regexp.MustCompile(`^approvers\([^()]*\)$`), translate.Phrase("Earlier approvers")},
}

func (r Reader) workedOut(expression model.Expression) string {
	text := strings.Join(strings.Fields(string(expression)), "")
	for _, usual := range usualRules {
		if usual.pattern.MatchString(text) {
			return r.say(usual.words)
		}
	}
	return cmp.Or(r.field(text).Label, r.say("Found by a rule"))
}

func (r Reader) lineLabel(line *graph.Line, laidOut bool) []string {
	return wrap(r.lineText(line, laidOut), labelWidth, smallFont, 2)
}

// lineText can name an attached node, for which a layout of ours has no room elsewhere.
func (r Reader) lineText(line *graph.Line, laidOut bool) string {
	label, on := line.Name, r.outcome(line.On)
	if label == "" && laidOut {
		label = strings.TrimSpace(on + " " + r.condition(line.Condition))
		if line.Default {
			label = strings.TrimSpace(on + " " + r.say("otherwise"))
		}
		if label == "" && isOnBorder(line.From) {
			label = r.caption(line.From)
		}
	}
	return cmp.Or(label, on)
}
