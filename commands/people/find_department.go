package people

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/projections/people"
)

// departmentFinder turns what another system calls a department into its id, and remembers its answers.
type departmentFinder struct {
	view people.View
	// found has the ids for each folded name, and fresh the name for each id that does not exist yet.
	found map[string][]string
	fresh map[string]string
}

func newDepartmentFinder(view people.View) *departmentFinder {
	return &departmentFinder{view: view, found: map[string][]string{}, fresh: map[string]string{}}
}

// find takes an id, or a name in any letter case. Of several with one name, a person stays in their current one.
func (f *departmentFinder) find(ctx context.Context, name, current string) (string, error) {
	if name == "" {
		return "", nil
	}
	folded := people.Fold(name)
	if f.found[folded] == nil {
		ids, err := f.view.DepartmentsNamed(ctx, name)
		if err != nil {
			return "", err
		}
		if len(ids) == 0 {
			id, err := f.freeID(ctx, name)
			if err != nil {
				return "", err
			}
			ids, f.fresh[id] = []string{id}, name
		}
		f.found[folded] = ids
	}
	switch ids := f.found[folded]; {
	case len(ids) == 1:
		return ids[0], nil
	case slices.Contains(ids, name):
		return name, nil
	case slices.Contains(ids, current):
		return current, nil
	default:
		return "", api.InvalidRequest.Errorf("%d departments are called %.60q; give the id of one, such as %q", len(ids),
			name, ids[0])
	}
}

func (f *departmentFinder) freeID(ctx context.Context, name string) (string, error) {
	if err := input.CheckName("the department", name); err != nil {
		return "", err
	}
	return freeID(name, func(id string) (bool, error) {
		_, err := f.view.Department(ctx, id)
		if errors.Is(err, api.NotFound) {
			return f.fresh[id] != "", nil
		}
		return true, err
	})
}

// freeID makes an id of a name, with a number after it if it is taken.
func freeID(name string, isTaken func(id string) (bool, error)) (string, error) {
	stem := directory.IDFrom(name)
	for id, number := stem, 2; ; number++ {
		if err := values.CheckID("the name", id); err != nil {
			return "", err
		}
		taken, err := isTaken(id)
		if err != nil || !taken {
			return id, err
		}
		id = fmt.Sprintf("%.*s-%d", values.MaxIDLength-8, stem, number)
	}
}
