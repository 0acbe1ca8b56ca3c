package validation

import (
	"context"
	"fmt"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/model"
)

// goneProblems warns of a package and of late-bound callees that were there and have gone. Neither stands in the way
// of publishing, and what has yet to be deployed is no problem.
func (c Checker) goneProblems(ctx context.Context, m *model.Model) ([]model.Problem, error) {
	problems, err := c.checkCalls(ctx, m, lateCallProblems)
	if err != nil || m.Package == "" {
		return problems, err
	}
	pkg, err := c.Store.Packages.State(ctx, c.Caller, m.Package)
	if err != nil || !pkg.Deleted {
		return problems, err
	}
	return append(problems, model.Problem{
		Severity: model.SeverityWarning, Code: "unknown_reference",
		Message: fmt.Sprintf("the package %q has been deleted, so new runs lack its data and participants; "+
			"save it again, or remove \"package\"", m.Package),
	}), nil
}

// checkCalls applies a check to each call of another definition.
func (c Checker) checkCalls(
	ctx context.Context, m *model.Model, check func(*model.Node, *definition.State) []model.Problem,
) ([]model.Problem, error) {
	var problems []model.Problem
	callees := map[string]*definition.State{}
	for node := range m.AllNodes() {
		id := node.DefinitionID
		if node.Type != model.Call || id == "" || id == m.ID {
			continue
		}
		if callees[id] == nil {
			callee, err := c.Store.Definitions.State(ctx, c.Caller, id)
			if err != nil {
				return nil, err
			}
			callees[id] = callee
		}
		problems = append(problems, check(node, callees[id])...)
	}
	return problems, nil
}

func lateCallProblems(node *model.Node, callee *definition.State) []model.Problem {
	switch {
	case !node.Version.Published:
		return nil
	case callee.IsDeleted():
		return unknownCallee(node, model.SeverityWarning,
			"%q has been deleted, so requests stop here; deploy it again, or remove the call", callee.ID)
	case callee.IsOffline():
		return unknownCallee(node, model.SeverityWarning,
			"%q is no longer published, so requests stop here; publish it again, or remove the call", callee.ID)
	}
	return nil
}

// pinProblems says what has become of a pin since its version was published.
func pinProblems(node *model.Node, callee *definition.State) []model.Problem {
	switch pinned := node.Version.Number; {
	case pinned == 0:
		return nil
	case callee.WasDeleted(pinned):
		return unknownCallee(node, model.SeverityError,
			"version %d of %q has been deleted, so requests stop here; call another version", pinned, callee.ID)
	case callee.IsOffline():
		return unknownCallee(node, model.SeverityWarning,
			"%q is no longer published; its version %d still runs, but publish it again before this definition",
			callee.ID, pinned)
	}
	return nil
}

func unknownCallee(node *model.Node, severity model.Severity, format string, args ...any) []model.Problem {
	return []model.Problem{callProblem(node, severity, "unknown_reference", fmt.Sprintf(format, args...))}
}
