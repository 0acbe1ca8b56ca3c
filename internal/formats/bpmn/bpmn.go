// Package bpmn imports BPMN 2.0 files, as written for Activiti, Flowable and Camunda 7, and writes models as such
// files.
package bpmn

import (
	"bufio"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/foreign"
	"github.com/flowledger/flowledger/model"
)

// Materializer reads BPMN 2.0 XML.
type Materializer struct{ Options api.Import }

// Format gives "bpmn".
func (Materializer) Format() string { return "bpmn" }

// Recognizes takes any XML, so that XML which is no BPMN is told so.
func (Materializer) Recognizes(source []byte) bool {
	text := bufio.NewReader(foreign.Unmarked(source))
	for {
		if r, _, err := text.ReadRune(); err != nil || !unicode.IsSpace(r) {
			return r == '<'
		}
	}
}

// Materialize gives a draft for each process that has anything in it.
func (m Materializer) Materialize(source []byte) ([]model.Draft, error) {
	root, err := parse(source)
	if err != nil {
		return nil, err
	}
	f := &file{
		declarations: map[string]*element{}, layout: readLayout(root), associated: map[string][]string{},
		options: m.Options, isActiviti: root.declaresActiviti,
	}
	f.mapping, err = readMapping(m.Options.Map)
	if err != nil {
		return nil, err
	}
	f.associate(root)
	for _, e := range root.children {
		if id := e.attr("id"); id != "" {
			f.declarations[id] = e
		}
	}
	var drafts []model.Draft
	for e := range root.all(standard, "process") {
		if slices.ContainsFunc(e.children, isFlowNode) {
			drafts = append(drafts, f.process(e))
		}
	}
	if len(drafts) == 0 {
		return nil, &model.SyntaxError{
			Line:    root.line,
			Message: "the file holds no process with anything in it; draw one, beginning with a start event",
		}
	}
	return drafts, nil
}

// file holds what the processes of one file share.
type file struct {
	// declarations are the root's children by id: messages, signals, errors and the like.
	declarations map[string]*element
	layout       layout
	// associated holds, by id, what each element is associated with.
	associated map[string][]string
	options    api.Import
	mapping    map[string]model.Expression
	// isActiviti tells its files from those of Flowable and Camunda, where the three differ.
	isActiviti bool
}

// process is one process on its way to being a model.
type process struct {
	*file
	*foreign.Draft
	// inputs holds the names in Model.Inputs.
	inputs map[string]bool
	// inForms holds the variables that any form asks for, and assigned those that the process sets by itself.
	inForms, assigned map[string]bool
	userTasks         map[string]*step
	// answers counts the jobs that work something out.
	answers int
	// isOwn marks one that Write has made, and helpers gives the nodes to which its added gateways belong.
	isOwn   bool
	helpers map[string]string
	// layout is the file's, unless the model does without.
	layout layout
}

func (f *file) process(e *element) model.Draft {
	p := &process{
		file: f, Draft: foreign.NewDraft(), layout: f.layout, userTasks: map[string]*step{},
		inputs: map[string]bool{}, inForms: map[string]bool{}, assigned: map[string]bool{},
	}
	p.Places.Keys["id"], p.Places.Keys["starters"] = e.line, e.line
	p.reserve(e)
	if p.readOwn(e, "model", &p.Model) {
		return p.ownProcess(e)
	}
	p.Model = model.Model{
		ID: e.attr("id"), Name: e.attr("name"), Description: e.child("documentation").text(),
		Options: model.Options{UsableAsActivity: true},
	}
	if isFalse(e.attr("isExecutable")) {
		p.Warn(foreign.Assumed, "", e.line, "the process says isExecutable=\"false\", and is made executable all the same")
	}
	err := errors.Join(p.starters(e), p.data(e), checkListeners(e))
	if err != nil {
		p.Fail(model.Problem{Line: e.line}, err)
	}
	p.survey(e)
	p.Model.Nodes, p.Model.Lines = p.body(e, nil).Contents()
	p.offerChoices()
	p.Model.Options.UncheckedCalls = len(p.Model.Inputs) > 0
	p.reportUnread("", e)
	renameStatusErrors(&p.Model)
	return p.Draft.Draft
}

func (p *process) reserve(container *element) {
	for _, e := range container.children {
		if e.space == standard {
			p.Reserve(e.attr("id"))
			p.reserve(e)
		}
	}
}

func (p *process) starters(e *element) (err error) {
	b := &body{process: p}
	p.Model.Starters, err = b.rules(e.setting("candidateStarterUsers"), e.setting("candidateStarterGroups"))
	for starter := range e.extensions("potentialStarter") {
		more, failure := b.owners(assignment(starter))
		p.Model.Starters, err = append(p.Model.Starters, more...), errors.Join(err, failure)
	}
	isList := func(a attribute) bool { return a.space == vendor && strings.HasPrefix(a.name, "candidateStarter") }
	if len(p.Model.Starters) == 0 && p.isActiviti && slices.ContainsFunc(e.attributes, isList) {
		p.Model.Starters = model.Rules{{Expression: "[]"}}
		p.Warn(foreign.Assumed, "", e.line, "its list of candidate starters is empty, so only admins and calls start it")
	}
	return err
}

// reportUnread warns of the engine settings that the elements have and we have not used.
func (p *process) reportUnread(node string, e *element, parts ...*element) {
	names := e.unread()
	for _, part := range parts {
		names = append(names, part.unread()...)
	}
	slices.Sort(names)
	if len(names) > 0 {
		p.Warn(foreign.Dropped, node, e.line, "dropped from <%s>, with no effect here: %.300s", e.name,
			strings.Join(slices.Compact(names), ", "))
	}
}
