package commands

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/definition"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// Validate checks a file and stores nothing.
func (s *Session) Validate(ctx context.Context, file api.File) (api.Validation, error) {
	if err := s.require(api.RoleDesigner, "validate definitions"); err != nil {
		return api.Validation{}, err
	}
	drafts, err := s.readDrafts(file, "")
	all := []model.Problem{}
	for i := 0; i < len(drafts) && err == nil; i++ {
		var found []model.Problem
		found, err = s.problems(ctx, drafts[i].model, drafts[i].notes)
		all = append(all, found...)
	}
	return api.Validation{Valid: len(errorsAmong(all)) == 0, Problems: all}, err
}

// problems gives all that would stand between a model and its publication now.
func (s *Session) problems(ctx context.Context, m *model.Model, file notes) ([]model.Problem, error) {
	m, err := s.pinCalls(ctx, m)
	if err != nil {
		return nil, err
	}
	further, err := s.referenceProblems(ctx, m)
	for _, validator := range s.engine.Validators {
		further = append(further, validator(m)...)
	}
	return slices.Concat(file.Problems, graph.Validate(graph.Compile(m), file.Places), placed(further, file.Places)), err
}

// placed is a copy of some problems, with their lines in a file.
func placed(problems []model.Problem, places model.Places) []model.Problem {
	problems = slices.Clone(problems)
	for i, problem := range problems {
		problems[i].Line = cmp.Or(problem.Line, places.Lines[problem.LineID], places.Nodes[problem.Node])
	}
	return problems
}

func errorsAmong(problems []model.Problem) []model.Problem {
	return slices.DeleteFunc(slices.Clone(problems),
		func(p model.Problem) bool { return p.Severity != model.SeverityError })
}

// vet refuses a model that has errors.
func (s *Session) vet(ctx context.Context, m *model.Model, file notes) error {
	problems, err := s.problems(ctx, m, file)
	if faults := errorsAmong(problems); err == nil && len(faults) > 0 {
		refusal := api.InvalidDefinition.Errorf("%q cannot run: %s", m.ID, faults[0].Message)
		refusal.Problems = problems
		if len(faults) > 1 {
			refusal.Detail += fmt.Sprintf(" (and %d more)", len(faults)-1)
		}
		return refusal
	}
	return err
}

// pinCalls writes into each call that has no version the published one of its callee, if there is one.
func (s *Session) pinCalls(ctx context.Context, m *model.Model) (*model.Model, error) {
	published := map[string]int{}
	for _, call := range definition.Calls(m) {
		if call.Version != 0 || call.DefinitionID == m.ID {
			continue
		}
		callee, err := s.engine.definitions.read(ctx, s, call.DefinitionID)
		if err != nil {
			return nil, err
		} else if version := callee.state.Published(); version != nil {
			published[call.DefinitionID] = version.Number
		}
	}
	return definition.Repinned(m,
		func(call events.Release) int { return cmp.Or(call.Version, published[call.DefinitionID]) }), nil
}

func (s *Session) referenceProblems(ctx context.Context, m *model.Model) (problems []model.Problem, err error) {
	cleared := map[events.Release]bool{}
	for node := range m.AllNodes() {
		if !definition.IsPinnable(node) {
			continue
		}
		report := func(severity model.Severity, code, format string, args ...any) {
			problems = append(problems,
				model.Problem{
					Severity: severity, Code: code, Node: node.ID,
					Message: fmt.Sprintf("call %q: ", node.ID) + fmt.Sprintf(format, args...),
				})
		}
		path, err := s.pathBack(ctx, m.ID, events.Release{DefinitionID: node.DefinitionID, Version: node.Version.Number},
			cleared)
		if path != nil {
			report(model.SeverityError, "reference_cycle", "the calls form a cycle, %s → %s; remove one of them", m.ID,
				strings.Join(path, " → "))
		} else if err == nil {
			err = s.checkCall(ctx, m, node, report)
		}
		if err != nil {
			return nil, err
		}
	}
	return problems, nil
}

// pathBack gives the definitions by which a call leads back to one, through pinned and published versions, or nil.
func (s *Session) pathBack(
	ctx context.Context, to string, call events.Release, seen map[events.Release]bool,
) ([]string, error) {
	if call.DefinitionID == to {
		return []string{to}, nil
	} else if seen[call] {
		return nil, nil
	}
	seen[call] = true
	callee, err := s.engine.definitions.read(ctx, s, call.DefinitionID)
	if err != nil {
		return nil, err
	}
	for _, version := range []*definition.Version{callee.state.Numbered(call.Version), callee.state.Published()} {
		if version == nil {
			continue
		}
		g, err := s.engine.graph(ctx, s.tenant, version.Model)
		if err != nil {
			return nil, err
		}
		for _, next := range definition.Calls(g.Model) {
			if path, err := s.pathBack(ctx, to, next, seen); path != nil || err != nil {
				return append([]string{call.DefinitionID}, path...), err
			}
		}
	}
	return nil, nil
}

func (s *Session) checkCall(
	ctx context.Context, caller *model.Model, node *model.Node, report func(model.Severity, string, string, ...any),
) error {
	found, err := s.engine.definitions.read(ctx, s, node.DefinitionID)
	if err != nil {
		return err
	}
	unknown := func(format string, args ...any) error {
		report(model.SeverityError, "unknown_reference", format, args...)
		return nil
	}
	published, pinned := found.state.Published(), found.state.Numbered(node.Version.Number)
	if published == nil {
		return unknown("%q has no published version; publish it first, with the option usableAsActivity", node.DefinitionID)
	}
	g, err := s.engine.graph(ctx, s.tenant, published.Model)
	switch {
	case err != nil:
		return err
	case !g.Model.Options.UsableAsActivity:
		return unknown("%q is not in the activity registry; publish it with the option usableAsActivity", node.DefinitionID)
	case pinned == nil || pinned.Draft:
		return unknown("version %d of %q is gone or was never published; the published one is %d", node.Version.Number,
			node.DefinitionID, published.Number)
	}
	g, err = s.engine.graph(ctx, s.tenant, pinned.Model)
	if err == nil {
		checkInputs(caller, node, g.Model, report)
	}
	return err
}

func checkInputs(
	caller *model.Model, node *model.Node, callee *model.Model, report func(model.Severity, string, string, ...any),
) {
	// A package's data, or all variables, may be passed down without being named.
	implicit := node.InheritVariables || caller.Package != ""
	for _, input := range callee.Inputs {
		_, given := node.Inputs[input.Name]
		if _, initial := callee.Variables[input.Name]; input.Required && input.Default == nil && !given && !initial &&
			!implicit {
			report(model.SeverityError, "missing_input", "%q requires the input %q; add it to the call's inputs",
				node.DefinitionID, input.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(node.Inputs)) {
		if len(callee.Inputs) > 0 &&
			!slices.ContainsFunc(callee.Inputs, func(input model.Field) bool { return input.Name == name }) {
			report(model.SeverityWarning, "unknown_input", "%q declares no input %q; check the spelling", node.DefinitionID,
				name)
		}
	}
}
