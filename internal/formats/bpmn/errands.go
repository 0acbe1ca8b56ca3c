package bpmn

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// errand is a node that the importer adds beside a step: a job that answers a question or stands for a listener, or
// an assignment.
type errand struct {
	role string
	node model.Node
	// answer is the variable that it sets for the step alone, if it has one.
	answer string
}

// errands are those of one step. The inner ones belong to each run, if it repeats.
type errands struct {
	before, innerBefore, innerAfter, after []*errand
	// locals are input parameters, which only a scope around the step can hold.
	locals map[string]model.Expression
}

func (b *body) addJob(to *[]*errand, role, job string, inputs map[string]string) *errand {
	added := &errand{role: role, node: model.Node{Type: model.Service, Job: job, Backoff: foreign.Backoff}}
	giveTexts(&added.node, inputs)
	if read := mentioned(inputs["expression"] + " " + inputs["script"]); len(read) > 0 {
		foreign.Assign(&added.node.Inputs, "variables", term.Object(read...))
	}
	*to = append(*to, added)
	e := b.converting.element
	b.Warn(foreign.NeedsWorker, b.converting.ID, e.line, "<%s> needs a worker for jobs of the type %q", e.name, job)
	return added
}

// mention matches a name that is no member and no function, or the one that getVariable is given.
var mention = regexp.MustCompile(`getVariable\(\s*['"]([^'"]+)|(\.\s*)?([\pL_][\pL\d_]*)(\s*\()?`)

// mentioned gives, as entries, every name in some code that may be a variable. A worker sees only its job's inputs.
func mentioned(code string) (entries []term.Term) {
	const most = 200
	seen := map[string]bool{"execution": true}
	for _, found := range mention.FindAllStringSubmatch(code, -1) {
		if name := found[1] + found[3]; found[2]+found[4] == "" && !seen[name] && len(entries) < most {
			seen[name], entries = true, append(entries, term.Entry(name, juel.Variable(name)))
		}
	}
	return entries
}

// surround adds what runs after a step, and a scope if each run has errands of its own.
func (b *body) surround(s *step) error {
	if s.locals != nil || s.Each != nil && len(s.innerBefore)+len(s.innerAfter) > 0 {
		if s.hasExits || s.exit != s.Node {
			return errors.New("its runs need a job before or after them, which cannot be added here; draw that as a task")
		}
		b.wrap(s)
	} else {
		s.before, s.after = append(s.before, s.innerBefore...), append(s.innerAfter, s.after...)
	}
	b.runAfter(s, s.after)
	return nil
}

// runAfter puts errands between a step and its flows, which then split at the last of them.
func (b *body) runAfter(s *step, all []*errand) {
	for _, next := range all {
		next.node.Split, s.exit.Split = s.exit.Split, ""
		b.then(s, next.role, next.node)
	}
}

// wrap puts a scope in the step's place. The node inside keeps its id, by which people and programs know it.
func (b *body) wrap(s *step) {
	inner, run := b.NewBody(), *s.Node
	run.Each, run.Bounds = nil, nil
	last := inner.Helper(run.ID, "start", model.Node{Type: model.Start})
	follow := func(next *model.Node) {
		inner.Link(last, next)
		last = next
	}
	// Answers are local, so that parallel runs keep theirs apart. The parameters that read them come after them.
	var locals, values map[string]model.Expression
	for _, e := range slices.Concat(s.innerBefore, s.innerAfter) {
		if e.answer != "" {
			foreign.Assign(&locals, e.answer, term.Constant(nil))
		}
	}
	for name, value := range s.locals {
		if len(s.innerBefore) > 0 {
			foreign.Assign(&values, name, term.Verbatim(value))
			value = term.Variable(name).Expression()
		}
		foreign.Assign(&locals, name, term.Verbatim(value))
	}
	for _, e := range s.innerBefore {
		follow(inner.Helper(run.ID, e.role, e.node))
	}
	if values != nil {
		follow(inner.Helper(run.ID, "inputs", model.Node{Type: model.Set, Values: values}))
	}
	follow(inner.Add(run, s.element.line))
	for _, e := range s.innerAfter {
		follow(inner.Helper(run.ID, e.role, e.node))
	}
	follow(inner.Helper(run.ID, "end", model.Node{Type: model.End}))
	*s.Node = model.Node{
		ID: b.NewID(run.ID + ":scope"), Name: run.Name, Type: model.Scope, Each: s.Each, Bounds: s.Bounds, Locals: locals,
	}
	s.Nodes, s.Lines = inner.Contents()
	s.wrapped = run.ID
	b.steps[s.ID], b.Places.Nodes[s.ID] = s, s.element.line
}

// runBefore adds what runs before each step. That of a boundary event runs before its activity.
func (b *body) runBefore(steps []*step) {
	for _, s := range steps {
		if s.isOwn {
			continue
		}
		if host := b.steps[s.AttachedTo]; host != nil {
			s.AttachedTo, host.before, s.before = host.ID, append(host.before, s.before...), nil
		}
		if target := b.steps[s.Target]; target != nil {
			s.Target = target.ID
		}
	}
	for _, s := range steps {
		for _, e := range slices.Backward(s.before) {
			e.node.Join, s.entry.Join = s.entry.Join, ""
			first := b.Helper(cmp.Or(s.wrapped, s.ID), e.role, e.node)
			b.Link(first, s.entry)
			s.entry = first
		}
	}
}
