package bpmn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// In the other engines a task is only ever completed, and whoever completes it sets the variables by which the
// gateway after it chooses. So an imported task offers those variables.

// offerChoices does so once the model is whole, since a gateway may follow the sub-process that a task ends.
func (p *process) offerChoices() {
	for task := range p.Model.AllNodes() {
		s := p.userTasks[task.ID]
		if s == nil || task.Type != model.Task || p.options.ApproveReject {
			continue
		}
		hasForm, decisive := task.Form != nil && len(task.Form.Fields) > 0, s.decisive()
		for _, use := range s.usesAhead() {
			if !p.isTheirs(s, use, hasForm) {
				p.offer(s, task, use, use.Name == decisive)
			}
		}
	}
}

// usesAhead is what conditions read after a step, before anything waits or works again.
func (s *step) usesAhead() (all []*juel.Use) {
	const mostGateways, mostUses = 100, 100
	byName := map[string]*juel.Use{}
	for i, queue := 0, []*step{s}; i < len(queue); i++ {
		for _, use := range queue[i].uses {
			if byName[use.Name] == nil && len(all) < mostUses {
				byName[use.Name] = &juel.Use{Name: use.Name}
				all = append(all, byName[use.Name])
			}
			if merged := byName[use.Name]; merged != nil {
				merged.Offer(use.Values...)
				merged.Measured, merged.Opened = merged.Measured || use.Measured, merged.Opened || use.Opened
			}
		}
		for _, next := range queue[i].next {
			leaves := next.ends != nil
			next = cmp.Or(next.ends, next)
			if (leaves || next.Type == model.Gateway) && len(queue) < mostGateways && !slices.Contains(queue, next) {
				queue = append(queue, next)
			}
		}
	}
	return all
}

// decisive names the variable that is surely read next, and without which the other engines refuse to go on.
func (s *step) decisive() string {
	if len(s.uses) == 0 && len(s.next) == 1 && s.next[0].Type == model.Gateway && s.next[0].Join == "" {
		s = s.next[0]
	}
	if len(s.uses) == 0 || !s.uses[0].Demanded || s.exit != s.Node {
		return ""
	}
	return s.uses[0].Name
}

// isTheirs reports whether a variable is set by something other than the task's holder, or is in its form already.
func (p *process) isTheirs(s *step, use *juel.Use, hasForm bool) bool {
	if s.Each != nil && (use.Name == s.Each.As || use.Name == s.Each.Index) || use.Name == loopCounter {
		return true
	}
	if strings.HasPrefix(use.Name, "_") || use.Name == "starter" || use.Name == "businessKey" || p.assigned[use.Name] {
		return true
	}
	return hasForm && p.inForms[use.Name]
}

func (p *process) offer(s *step, task *model.Node, use *juel.Use, decisive bool) {
	if use.Opened {
		p.Warn(foreign.Assumed, task.ID, s.element.line,
			"what follows reads a part of %.60q, which the task does not offer; a program has to set it", use.Name)
		return
	}
	task.Form = cmp.Or(task.Form, &model.Form{})
	if p.inputs[use.Name] {
		task.Form.Edit = append(task.Form.Edit, use.Name)
		return
	}
	task.Form.Fields = append(task.Form.Fields, model.Field{Name: use.Name, Options: optionsFor(use)})
	if decisive && s.exit == s.Node && s.wrapped == "" {
		given := term.Coalesce(term.Variable(use.Name), term.Call(term.Unknown, "variable", term.Constant(use.Name)))
		task.Form.Checks = append(task.Form.Checks, model.Check{
			Rule: term.Binary(term.Bool, given, "!=", term.Constant(nil)).Expression(), Field: use.Name,
		})
	}
}

// opposites complete a choice of which the conditions name one side.
var opposites = map[any]any{
	true: false, false: true, "true": "false", "false": "true", "yes": "no", "no": "yes", 1: 0, 0: 1, "1": "0", "0": "1",
}

// optionsFor is nil where any value may matter.
func optionsFor(use *juel.Use) *model.List[model.Option] {
	if use.Measured || len(use.Values) == 0 {
		return nil
	}
	values := use.Values
	if len(values) == 1 {
		values = append(values, cmp.Or(opposites[values[0]], any("other")))
	}
	options := make([]model.Option, len(values))
	for i, value := range values {
		options[i].Value = value
	}
	return model.ListOf(options...)
}

// survey notes the variables that the file's forms ask for, and those that it sets by itself.
func (p *process) survey(e *element) {
	switch {
	case e.space == vendor && (e.name == "formProperty" || e.name == "formField"):
		p.inForms[cmp.Or(e.attr("variable"), e.attr("id"))] = true
	case e.space == vendor && e.name == "outputParameter":
		p.assigned[e.attr("name")] = true
	case e.space == vendor && e.name == "out":
		p.assigned[e.attr("target")] = true
	}
	for _, a := range e.attributes {
		if a.space == vendor && (strings.HasPrefix(a.name, resultVariable) || a.name == "initiator") {
			p.assigned[a.value] = true
		}
	}
	for _, child := range e.children {
		p.survey(child)
	}
}
