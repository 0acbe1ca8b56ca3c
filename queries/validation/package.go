package validation

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/aggregates/packages"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/model"
)

// PresentPackage gives a package that exists, with its problems. They are warnings: a package is saved before its
// definitions, and a participant may be nobody for now.
func PresentPackage(
	ctx context.Context, store *repository.Store, caller *access.Caller, state *packages.State,
) (api.Package, error) {
	shown := packages.Present(state.ID, state.Saved)
	warn := func(code, format string, args ...any) {
		shown.Problems = append(shown.Problems,
			model.Problem{Severity: model.SeverityWarning, Code: code, Message: fmt.Sprintf(format, args...)})
	}
	if shown.Start != "" {
		belongs, err := Checker{Caller: caller, Store: store}.belongsTo(ctx, shown.Start, shown.ID)
		if err != nil {
			return api.Package{}, err
		}
		if !belongs {
			warn("unknown_reference", "the start %q is no definition of this package, so none of them can be started; "+
				"check the spelling, or deploy it with \"package: %s\"", shown.Start, shown.ID)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(shown.Participants)) {
		if !slices.ContainsFunc(shown.Participants[name], namesSomeone) {
			warn("no_candidate", "the participant %q names nobody; give it userIds, groupIds or an expression", name)
		}
	}
	return shown, nil
}

func namesSomeone(rule model.Rule) bool {
	return len(rule.UserIDs)+len(rule.GroupIDs)+len(rule.DepartmentIDs) > 0 || rule.Expression != "" ||
		rule.GroupExpression != ""
}

// belongsTo reports whether a definition's published version, or without one its latest, is in a package.
func (c Checker) belongsTo(ctx context.Context, definitionID, packageID string) (bool, error) {
	state, err := c.Store.Definitions.State(ctx, c.Caller, definitionID)
	if err != nil || state.Latest() == nil {
		return false, err
	}
	m, err := c.ModelOf(ctx, cmp.Or(state.Published(), state.Latest()))
	if err != nil {
		return false, err
	}
	return m.Package == packageID, nil
}
