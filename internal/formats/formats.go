// Package formats reads a definition file of any known format.
package formats

import (
	"errors"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/bpmn"
	"github.com/flowledger/flowledger/internal/formats/elsa"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

// MaxBytes is the largest file that is read.
const MaxBytes = 4 << 20

// builtIn is in the order of asking: the more particular formats first.
var builtIn = []model.Materializer{
	bpmn.Materializer{},
	elsa.Materializer{},
	native.JSON,
	native.YAML,
}

// Registry holds the known formats.
type Registry struct{ materializers []model.Materializer }

// New knows the built-in formats and the extra ones, which are asked first.
func New(extra ...model.Materializer) *Registry {
	return &Registry{materializers: slices.Concat(extra, builtIn)}
}

// Read gives the format of a file and its models, of which there is at least
// one. An empty file gives a model from start to end. An error is an *api.Error.
func (r *Registry) Read(file api.File) (format string, drafts []model.Draft, err error) {
	if len(file.Source) > MaxBytes {
		return "", nil, api.TooLarge.Errorf(
			"the file is larger than %d MiB; split it into definitions that call each other", MaxBytes>>20)
	}
	blank := native.IsBlank(file.Source)
	found := slices.IndexFunc(r.materializers, func(m model.Materializer) bool {
		if file.Format != "" {
			return m.Format() == file.Format
		}
		return blank || m.Recognizes(file.Source)
	})
	switch {
	case found < 0 && file.Format != "":
		return "", nil, api.UnknownFormat.Errorf("the format %.40q is unknown; name one of %s", file.Format, r.names())
	case found < 0:
		return "", nil, api.UnknownFormat.Errorf(
			"the file is in none of the formats %s; if it should be, name its format to see where it fails", r.names())
	case blank:
		return native.JSON.Format(), []model.Draft{{Model: startToEnd()}}, nil
	}
	format = r.materializers[found].Format()
	materializer := r.materializers[found]
	if _, isBPMN := materializer.(bpmn.Materializer); isBPMN {
		materializer = bpmn.Materializer{Options: file.Import}
	}
	drafts, err = materializer.Materialize(file.Source)
	if err != nil {
		return "", nil, refusal(format, err)
	}
	if len(drafts) == 0 {
		return "", nil, refusal(format, errors.New("it holds no workflow"))
	}
	for _, draft := range drafts {
		if _, err := countNodes(draft.Model.Nodes, 0); err != nil {
			return "", nil, err
		}
	}
	return format, drafts, nil
}

// ReadPackage reads a package's file, which is "json" or "yaml". An error is an *api.Error.
func ReadPackage(file api.File) (api.Package, error) {
	pkg, err := native.ReadPackage(file.Source, file.Format)
	if err != nil {
		return api.Package{}, refusal("a package", err)
	}
	return pkg, nil
}

func (r *Registry) names() string {
	var names []string
	for _, m := range r.materializers {
		names = append(names, m.Format())
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

func startToEnd() model.Model {
	return model.Model{
		Nodes: []model.Node{{ID: "start", Type: model.Start}, {ID: "end", Type: model.End}},
		Lines: []model.Line{{ID: "start-end", From: "start", To: "end"}},
	}
}

func refusal(format string, cause error) *api.Error {
	if refused, ok := errors.AsType[*api.Error](cause); ok {
		return refused
	}
	refused := api.Malformed.Errorf("cannot read the file as %s: %v", format, cause)
	problem := model.Problem{Severity: model.SeverityError, Code: string(api.Malformed), Message: cause.Error()}
	if syntax, ok := errors.AsType[*model.SyntaxError](cause); ok {
		problem.Message, problem.Line = syntax.Message, syntax.Line
	}
	refused.Problems = []model.Problem{problem}
	return refused
}

// countNodes refuses a model that passes the limits.
func countNodes(nodes []model.Node, depth int) (int, error) {
	if depth > model.MaxDepth && len(nodes) > 0 {
		return 0, api.TooLarge.Errorf(
			"scopes nest more than %d deep; move the inner ones into definitions of their own and call them",
			model.MaxDepth)
	}
	count := len(nodes)
	for i := range nodes {
		inner, err := countNodes(nodes[i].Nodes, depth+1)
		if err != nil {
			return 0, err
		}
		count += inner
	}
	if count > model.MaxNodes {
		return 0, api.TooLarge.Errorf(
			"the model has more than %d nodes; move parts into definitions of their own and call them", model.MaxNodes)
	}
	return count, nil
}
