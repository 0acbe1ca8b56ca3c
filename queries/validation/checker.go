// Package validation reads files into drafts, and finds what stands between a model and its publication.
package validation

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
)

// Rules are the node's ways of reading and judging files.
type Rules struct {
	ReadFile func(api.File) (format string, drafts []model.Draft, err error)
	// Rewrite makes a native file hold another model, and keeps its comments.
	Rewrite    func(source []byte, format string, to *model.Model) ([]byte, error)
	Validators []model.Validator
}

// Checker judges models against one tenant's definitions.
type Checker struct {
	Caller *access.Caller
	Store  *repository.Store
	Rules  *Rules
}

// Problems gives all that would stand between a model and its publication now.
func (c Checker) Problems(ctx context.Context, m *model.Model, notes events.Notes) ([]model.Problem, error) {
	m, err := c.PinCalls(ctx, m)
	if err != nil {
		return nil, err
	}
	further, err := c.ReferenceProblems(ctx, m)
	if err != nil {
		return nil, err
	}
	gone, err := c.goneProblems(ctx, m)
	if err != nil {
		return nil, err
	}
	further = append(further, gone...)
	for _, validator := range c.Rules.Validators {
		further = append(further, validator(m)...)
	}
	own := graph.Validate(graph.Compile(m), notes.Places)
	return slices.Concat([]model.Problem{}, notes.Problems, own, WithLines(further, notes.Places)), nil
}

// Check refuses a model that has errors.
func (c Checker) Check(ctx context.Context, m *model.Model, notes events.Notes) error {
	problems, err := c.Problems(ctx, m, notes)
	if err != nil {
		return err
	}
	faults := ErrorsAmong(problems)
	if len(faults) == 0 {
		return nil
	}
	refusal := api.InvalidDefinition.Errorf("%q cannot run: %s", m.ID, faults[0].Message)
	refusal.Problems = problems
	if len(faults) > 1 {
		refusal.Detail += fmt.Sprintf(" (and %d more)", len(faults)-1)
	}
	return refusal
}

// WithLines is a copy of some problems, with their lines in a file.
func WithLines(problems []model.Problem, places model.Places) []model.Problem {
	problems = slices.Clone(problems)
	for i, problem := range problems {
		problems[i].Line = cmp.Or(problem.Line, places.Lines[problem.LineID], places.Nodes[problem.Node])
	}
	return problems
}

// ErrorsAmong leaves out the warnings.
func ErrorsAmong(problems []model.Problem) []model.Problem {
	isWarning := func(p model.Problem) bool { return p.Severity != model.SeverityError }
	return slices.DeleteFunc(slices.Clone(problems), isWarning)
}
