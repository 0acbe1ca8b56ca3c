package validation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// PinCalls writes into each call that has no version the published one of its callee, if there is one.
func (c Checker) PinCalls(ctx context.Context, m *model.Model) (*model.Model, error) {
	published := map[string]int{}
	for _, call := range definition.Calls(m) {
		if call.Version != 0 || call.DefinitionID == m.ID {
			continue
		}
		callee, err := c.Store.Definitions.State(ctx, c.Caller, call.DefinitionID)
		if err != nil {
			return nil, err
		}
		if version := callee.Published(); version != nil {
			published[call.DefinitionID] = version.Number
		}
	}
	pin := func(call events.Release) int { return cmp.Or(call.Version, published[call.DefinitionID]) }
	return definition.Repinned(m, pin), nil
}

// ReferenceProblems gives what is wrong with a model's pinned calls.
func (c Checker) ReferenceProblems(ctx context.Context, m *model.Model) ([]model.Problem, error) {
	var problems []model.Problem
	cleared := map[events.Release]bool{}
	for node := range m.AllNodes() {
		if !definition.IsPinnable(node) {
			continue
		}
		call := events.Release{DefinitionID: node.DefinitionID, Version: node.Version.Number}
		path, err := c.pathBack(ctx, m.ID, call, cleared)
		if err != nil {
			return nil, err
		}
		if path != nil {
			text := fmt.Sprintf("the calls form a cycle, %s → %s; remove one of them", m.ID, strings.Join(path, " → "))
			problems = append(problems, callProblem(node, model.SeverityError, "reference_cycle", text))
			continue
		}
		found, err := c.callProblems(ctx, m, node)
		if err != nil {
			return nil, err
		}
		problems = append(problems, found...)
	}
	return problems, nil
}

func callProblem(node *model.Node, severity model.Severity, code, text string) model.Problem {
	return model.Problem{Severity: severity, Code: code, Node: node.ID, Message: fmt.Sprintf("call %q: %s", node.ID, text)}
}

// pathBack gives the definitions by which a call leads back to one, through pinned and published versions, or nil.
func (c Checker) pathBack(
	ctx context.Context, to string, call events.Release, seen map[events.Release]bool,
) ([]string, error) {
	if call.DefinitionID == to {
		return []string{to}, nil
	}
	if seen[call] {
		return nil, nil
	}
	seen[call] = true
	callee, err := c.Store.Definitions.State(ctx, c.Caller, call.DefinitionID)
	if err != nil {
		return nil, err
	}
	for _, version := range []*definition.Version{callee.Numbered(call.Version), callee.Published()} {
		if version == nil {
			continue
		}
		m, err := c.ModelOf(ctx, version)
		if err != nil {
			return nil, err
		}
		for _, next := range definition.Calls(m) {
			path, err := c.pathBack(ctx, to, next, seen)
			if err != nil {
				return nil, err
			}
			if path != nil {
				return append([]string{call.DefinitionID}, path...), nil
			}
		}
	}
	return nil, nil
}

func (c Checker) callProblems(ctx context.Context, caller *model.Model, node *model.Node) ([]model.Problem, error) {
	id := node.DefinitionID
	unknown := func(text string) []model.Problem {
		return []model.Problem{callProblem(node, model.SeverityError, "unknown_reference", text)}
	}
	callee, err := c.Store.Definitions.State(ctx, c.Caller, id)
	if err != nil {
		return nil, err
	}
	published, pinned := callee.Published(), callee.Numbered(node.Version.Number)
	if published == nil {
		const text = "%q has no published version; publish it first, with the option usableAsActivity"
		return unknown(fmt.Sprintf(text, id)), nil
	}
	m, err := c.ModelOf(ctx, published)
	switch {
	case err != nil:
		return nil, err
	case !m.Options.UsableAsActivity:
		const text = "%q is not in the activity registry; publish it with the option usableAsActivity"
		return unknown(fmt.Sprintf(text, id)), nil
	case pinned == nil || pinned.Draft:
		const text = "version %d of %q is gone or was never published; the published one is %d"
		return unknown(fmt.Sprintf(text, node.Version.Number, id, published.Number)), nil
	}
	m, err = c.ModelOf(ctx, pinned)
	if err != nil {
		return nil, err
	}
	return inputProblems(caller, node, m), nil
}

func inputProblems(caller *model.Model, node *model.Node, callee *model.Model) (problems []model.Problem) {
	// A package's data, or all variables, may be passed down without being named.
	implicit := node.InheritVariables || caller.Package != ""
	for _, input := range callee.Inputs {
		_, given := node.Inputs[input.Name]
		_, initial := callee.Variables[input.Name]
		if input.Required && input.Default == nil && input.When == "" && input.Value == "" &&
			!given && !initial && !implicit {
			text := fmt.Sprintf("%q requires the input %q; add it to the call's inputs", node.DefinitionID, input.Name)
			problems = append(problems, callProblem(node, model.SeverityError, "missing_input", text))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(node.Inputs)) {
		declares := func(input model.Field) bool { return input.Name == name }
		if len(callee.Inputs) > 0 && !slices.ContainsFunc(callee.Inputs, declares) {
			text := fmt.Sprintf("%q declares no input %q; check the spelling", node.DefinitionID, name)
			problems = append(problems, callProblem(node, model.SeverityWarning, "unknown_input", text))
		}
	}
	return problems
}
