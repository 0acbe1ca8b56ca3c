package elsa

import (
	"cmp"
	"errors"
	"slices"

	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// scope makes an activity a scope, whose inside is built after its start.
func (b *body) scope(a *activity, build func(inner *body, start *model.Node)) {
	a.Type = model.Scope
	inner := &body{workflow: b.workflow, Body: b.NewBody(), names: b.names.inner(), parent: b, owner: a.Node}
	build(inner, inner.Helper(a.ID, "start", model.Node{Type: model.Start}))
	a.Nodes, a.Lines = inner.Contents()
	for _, outcome := range inner.Exits {
		if outcome == breakOutcome && a.Each != nil {
			a.exit = b.after(a.exit, "after", model.Node{Type: model.Gateway})
			b.Connect(model.Line{From: a.ID, To: a.exit.ID, On: outcome}, 0)
		} else {
			b.Unwind(a.Node, outcome, b.passes(outcome))
		}
	}
}

func (b *body) container(a *activity) {
	contents := a.json
	if a.kind == "FlowNode" {
		contents = contents.get("body")
	}
	b.scope(a, func(inner *body, start *model.Node) { inner.fill(start, contents) })
}

// branch adds a line from a node, through an activity that may be nil, to another node.
func (b *body) branch(line model.Line, v *value, to *model.Node) {
	if v == nil {
		line.To = to.ID
		b.Connect(line, 0)
		return
	}
	a := b.convert(&activity{json: v, entered: true})
	line.To = a.ID
	b.Connect(line, 0)
	if a.exit != nil {
		b.Link(a.exit, to)
	}
}

// branches runs activities on lines from the start. They meet at one end, if any gets that far.
func (b *body) branches(start *model.Node, lines []model.Line, activities []*value, terminate bool) {
	end := &model.Node{ID: b.NewID(b.owner.ID + ":end"), Type: model.End, Terminate: terminate}
	for i, line := range lines {
		line.From = start.ID
		b.branch(line, activities[i], end)
	}
	if slices.ContainsFunc(b.Lines, func(line model.Line) bool { return line.To == end.ID }) {
		b.Add(*end, b.Places.Nodes[start.ID])
	}
}

// choose converts If and Switch.
func (b *body) choose(a *activity) {
	var lines []model.Line
	var activities []*value
	split, otherwise := model.Xor, a.json.get("else")
	if a.kind == "If" {
		lines = append(lines, model.Line{Condition: b.condition(a, a.json.get("condition")).Expression()})
		activities = append(activities, a.json.get("then"))
	} else {
		split, otherwise = b.switchMode(a), a.json.get("default")
		for _, option := range a.json.get("cases").items() {
			lines = append(lines, model.Line{Name: option.get("label").text(), Condition: b.caseCondition(a, option)})
			activities = append(activities, option.get("activity"))
		}
	}
	if b.binding(a.json.get("result"))+b.binding(a.json.get("output")) != "" {
		a.fail(errors.New("its result is not kept here; use SetVariable in each branch"))
	}
	b.scope(a, func(inner *body, start *model.Node) {
		start.Split = split
		inner.branches(start, append(lines, model.Line{Default: true}), append(activities, otherwise), false)
	})
}

// parallel converts Parallel and Fork.
func (b *body) parallel(a *activity) {
	activities := cmp.Or(a.json.get("branches"), a.json.get("activities")).items()
	if len(activities) == 0 {
		activities = []*value{nil}
	}
	firstWins := a.kind == "Fork" && b.choice(a, "joinMode", "WaitAll", "WaitAny") == "WaitAny"
	b.scope(a, func(inner *body, start *model.Node) {
		start.Split = model.And
		inner.declareLocals(a.json)
		inner.branches(start, make([]model.Line, len(activities)), activities, firstWins)
	})
}

func (b *body) while(a *activity) {
	a.Each = &model.Each{While: b.condition(a, a.json.get("condition")).Expression()}
	b.scope(a, func(inner *body, start *model.Node) { inner.fill(start, a.json.get("body")) })
}

// The variables of a loop's run.
const (
	currentValue = "CurrentValue"
	currentIndex = "CurrentIndex"
)

func (b *body) forEach(a *activity) {
	items := b.inputAs(a, a.json.get("items"), model.TypeArray)
	if items.Kind == term.Nil {
		items = term.List()
	}
	a.Each = &model.Each{Over: items.Expression(), As: currentValue, Index: currentIndex, Sequential: a.kind == "ForEach"}
	b.scope(a, func(inner *body, start *model.Node) {
		for _, name := range []string{currentValue, currentIndex} {
			inner.names.slots[key(variableByName, name)] = slot{name, model.TypeAny}
		}
		// The variable belongs to each run, so that runs side by side do not share it.
		a.keeper, a.keep = a.ID, func(scope *model.Node, output, variable string) bool {
			foreign.Assign(&scope.Locals, variable, term.Variable(currentValue))
			return output == currentValue
		}
		if bound := b.binding(a.json.get("currentValue")); bound != "" && bound != currentValue {
			set := model.Node{Type: model.Set}
			foreign.Assign(&set.Values, bound, term.Variable(currentValue))
			start = inner.after(start, "value", set)
		}
		inner.fill(start, a.json.get("body"))
	})
}
