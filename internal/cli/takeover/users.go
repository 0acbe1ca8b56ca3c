package takeover

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/takeover/activiti"
)

// bringUsers makes the accounts that are missing, without passwords. One that is there only gains groups.
func (t *takeover) bringUsers(ctx context.Context) error {
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, user := range t.snapshot.Users {
		group.Go(func() error {
			isNew, err := patiently(working, func() (bool, error) { return t.bringUser(working, user) })
			t.mutex.Lock()
			defer t.mutex.Unlock()
			switch {
			case isRefusal(err):
				addFinding(&t.report.Obstacles, "a user is refused: "+err.Error(), user.ID)
			case err != nil:
				return err
			case isNew:
				t.report.NewUsers++
			default:
				t.report.KnownUsers++
			}
			t.Progress("Users: %d of %d", t.report.NewUsers+t.report.KnownUsers, len(t.snapshot.Users))
			return nil
		})
	}
	return group.Wait()
}

func (t *takeover) bringUser(ctx context.Context, user activiti.User) (isNew bool, err error) {
	known, err := t.server.User(ctx, user.ID)
	if errors.Is(err, api.NotFound) {
		return true, t.makeUser(ctx, user)
	}
	groups := slices.Compact(slices.Sorted(slices.Values(slices.Concat(known.Groups, user.Groups))))
	if err != nil || known.Erased || len(groups) == len(known.Groups) {
		return false, err
	}
	_, err = t.server.PatchUser(ctx, user.ID, api.PatchUser{Groups: groups})
	return false, err
}

// makeUser does without an address that is refused: the other engine takes any text for one.
func (t *takeover) makeUser(ctx context.Context, user activiti.User) error {
	put := api.PutUser{Name: user.Name, Groups: user.Groups, Email: &user.Email}
	_, err := t.server.PutUser(ctx, user.ID, put)
	if !isRefusal(err) || user.Email == "" {
		return err
	}
	put.Email = nil
	if _, err := t.server.PutUser(ctx, user.ID, put); err != nil {
		return err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	addFinding(&t.report.Notes, "a user's mail address is not one, or is another's, and stays behind", user.ID)
	return nil
}
