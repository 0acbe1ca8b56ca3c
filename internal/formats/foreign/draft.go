// Package foreign holds what the importers of other engines' files share.
package foreign

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// Draft is a model being built, with what its importer has to say about it.
type Draft struct {
	model.Draft
	// taken counts how often each id was asked for.
	taken map[string]int
}

// NewDraft starts an empty model.
func NewDraft() *Draft {
	return &Draft{
		Draft: model.Draft{Places: model.Places{Nodes: map[string]int{}, Lines: map[string]int{}, Keys: map[string]int{}}},
		taken: map[string]int{},
	}
}

// Reserve keeps NewID from giving an id that the file uses.
func (d *Draft) Reserve(id string) { d.taken[id] = max(d.taken[id], 1) }

// NewID gives an id that no node or line has: the wanted one if it is free and not too long.
func (d *Draft) NewID(wanted string) string {
	const room = 120 // Ids have 128 characters at most; the rest is for the counter.
	if len(wanted) > room {
		wanted = fmt.Sprintf("%.*s", room, wanted)
	}
	id := wanted
	for d.taken[id] > 0 {
		d.taken[wanted]++
		id = wanted + ":" + strconv.Itoa(d.taken[wanted])
	}
	d.Reserve(id)
	return id
}

// Trigger adds a trigger that stands on a line of the file.
func (d *Draft) Trigger(trigger model.Trigger, line int) {
	d.Places.Keys[fmt.Sprintf("triggers[%d]", len(d.Model.Triggers))] = line
	d.Model.Triggers = append(d.Model.Triggers, trigger)
}

// The codes of an importer's warnings.
const (
	// Dropped is something left out that does not change the path.
	Dropped = "dropped"
	// Assumed is something that the file leaves open, or that runs a little differently.
	Assumed = "assumed"
	// NeedsWorker is code of the other engine that a worker has to replace.
	NeedsWorker = "needs_worker"
)

// Warn adds a warning about a node, or with "" about the model.
func (d *Draft) Warn(code, node string, line int, format string, arguments ...any) {
	d.Problems = append(d.Problems, model.Problem{
		Severity: model.SeverityWarning, Code: code, Node: node, Line: line, Message: fmt.Sprintf(format, arguments...),
	})
}

// Fail adds an error that belongs to no node which could be marked unsupported.
func (d *Draft) Fail(at model.Problem, err error) {
	at.Severity, at.Code, at.Message = model.SeverityError, "unsupported", err.Error()
	if _, malformed := errors.AsType[*term.SyntaxError](err); malformed {
		at.Code = "bad_expression"
	}
	d.Problems = append(d.Problems, at)
}

// Refuse makes a node unsupported, keeping its place in the graph. One that is
// only malformed stays what it is, and the draft gets the error.
func (d *Draft) Refuse(node *model.Node, err error) {
	if _, malformed := errors.AsType[*term.SyntaxError](err); malformed {
		d.Fail(model.Problem{Node: node.ID, Line: d.Places.Nodes[node.ID]}, err)
		return
	}
	*node = model.Node{
		ID: node.ID, Name: node.Name, Description: node.Description, Bounds: node.Bounds, Join: node.Join, Split: node.Split,
		AttachedTo: node.AttachedTo, Listens: node.Listens, Interrupting: node.Interrupting,
		Type: model.Unsupported, Reason: err.Error(),
	}
}

// Backoff is the pause before a failed job is offered again, where the file names none.
const Backoff model.Duration = "PT10S"

// Untranslated stands in a model for an expression that has an error. Should
// the model be saved anew without its problems, it gives nil and so an incident.
const Untranslated model.Expression = "untranslated"

// Quote says in which expression of the file an error lies.
func Quote(what, source string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %.80q cannot be translated: %w", what, source, err)
}
