package people

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// A staff list is written in steps, so that other changes get the lock in between. Many writers share each commit.
const (
	rowsInStep = 1000
	writers    = 64
)

// ImportStaff adds and changes users by a staff list.
func (h Handler) ImportStaff(ctx context.Context, asked api.StaffList) (api.StaffReport, error) {
	if err := h.Caller.Require(api.RoleAdmin, "import a staff list"); err != nil {
		return api.StaffReport{}, err
	}
	turn := h.Caller.Tenant + "/staff list"
	if err := h.Locks.Lock(ctx, turn); err != nil {
		return api.StaffReport{}, err
	}
	defer h.Locks.Unlock(turn)
	rows, err := h.ReadSheet(asked.File)
	if err != nil {
		return api.StaffReport{}, err
	}
	list, err := directory.NewStaffList(rows)
	if err != nil {
		return api.StaffReport{}, err
	}
	plan, err := h.planImport(ctx, list)
	if err != nil {
		return api.StaffReport{}, err
	}
	if asked.DryRun {
		plan.report.Preview = plan.preview()
		return plan.report, nil
	}
	if err := ctx.Err(); err != nil {
		return api.StaffReport{}, err
	}
	// A closed tab or a proxy's timeout must not leave half of the list imported.
	done := 0
	for step := range slices.Chunk(plan.changes, rowsInStep) {
		if err := h.writeRows(h.Store.Life, plan, step); err != nil {
			return api.StaffReport{}, api.Unavailable.Errorf(
				"the import stopped after %d of %d changes; import the same file again: %v", done, len(plan.changes), err)
		}
		done += len(step)
		if asked.Progress != nil {
			asked.Progress(done, len(plan.changes))
		}
	}
	return plan.report, nil
}

// writeRows applies each row to its user as they are now, so that it undoes no change made since it was checked.
func (h Handler) writeRows(ctx context.Context, plan *importPlan, changes []rowChange) error {
	held, unlock, err := h.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	departments := map[string]bool{}
	for _, change := range changes {
		if change.department != "" {
			departments[change.department] = true
		}
	}
	err = inParallel(held, slices.Collect(maps.Keys(departments)), func(ctx context.Context, id string) error {
		return h.ensureDepartment(ctx, id, plan.departments.fresh[id])
	})
	if err != nil {
		return err
	}
	return inParallel(held, changes, func(ctx context.Context, change rowChange) error {
		_, err := h.Store.Users.Record(ctx, h.Caller, plan.list.ID(change.row),
			func(user *directory.User) ([]events.Fact, error) {
				patch, err := plan.list.Patch(change.row, &user.Person, change.department)
				if err != nil {
					return nil, err
				}
				return user.Save(user.Patched(patch), "")
			})
		return err
	})
}

func inParallel[T any](ctx context.Context, all []T, do func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(writers)
	for _, one := range all {
		group.Go(func() error { return do(ctx, one) })
	}
	return group.Wait()
}
