// Package takeover brings the definitions, users and instances of Activiti or Flowable to a server, through its API.
package takeover

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/cli/takeover/activiti"
)

// Options say what to take over.
type Options struct {
	activiti.Options
	// DryRun writes no instance. Definitions and users are written all the same, so it is for a server of its own.
	DryRun bool
	Import api.Import
	// Replacements are files to use in place of some versions', by KEY:VERSION.
	Replacements map[string][]byte
	// Progress hears what is being done, and OnLeft of each instance that cannot move. Neither may be nil.
	Progress func(format string, args ...any)
	OnLeft   func(id, cause string)
}

// atOnce is how many requests are under way at a time, so that their appends share a sync.
const atOnce = 48

// takeover is one run.
type takeover struct {
	Options
	server   api.Service
	snapshot *activiti.Snapshot
	// versions are by the other engine's ids of definitions.
	versions map[string]*activiti.Version

	mutex  sync.Mutex
	report Report
	rows   map[string]*VersionRow
	// there counts the other engine's open tasks.
	there map[activiti.Holder]int
}

// Run brings all that can move. What is on the server already is left as it is, so a run that was stopped can be
// repeated. The report is good, as far as it goes, beside an error too.
func Run(ctx context.Context, server api.Service, options Options) (report Report, err error) {
	// A wrong token is better found before the database is read.
	if _, err := server.Users(ctx, api.UserQuery{Paging: api.Paging{Limit: 1}}); err != nil {
		return Report{}, err
	}
	options.OnRow = func(count int) {
		if count%10_000 == 0 {
			options.Progress("Reading the database: %d rows", count)
		}
	}
	snapshot, err := activiti.Take(ctx, options.Options)
	if err != nil {
		return Report{}, err
	}
	defer func() { err = errors.Join(err, snapshot.Close()) }()
	t := &takeover{
		Options: options, server: server, snapshot: snapshot, report: Report{Source: snapshot.Engine, DryRun: options.DryRun},
		versions: map[string]*activiti.Version{}, rows: map[string]*VersionRow{}, there: map[activiti.Holder]int{},
	}
	for what, count := range snapshot.Strays {
		t.report.Notes = append(t.report.Notes, &Finding{Text: what + " stay behind", Count: count})
	}
	for _, id := range snapshot.LooseTasks {
		addFinding(&t.report.Obstacles, "an open task belongs to no process; finish it there", id)
	}
	for _, step := range []func(context.Context) error{t.bringUsers, t.bringDefinitions, t.bringInstances, t.compare} {
		err = step(ctx)
		if err != nil {
			break
		}
	}
	t.report.sort()
	return t.report, err
}

func (t *takeover) bringInstances(ctx context.Context) error {
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	err := t.snapshot.EachRoot(func(id string) error {
		group.Go(func() error { return t.bringFamily(working, id) })
		return working.Err()
	})
	if failure := group.Wait(); failure != nil {
		return failure
	}
	return err
}

func (t *takeover) bringFamily(ctx context.Context, id string) error {
	family, err := t.snapshot.Family(id, t.versions)
	if err != nil {
		return err
	}
	var imported api.Imported
	if family.Obstacle == "" {
		asked := api.ImportInstance{Source: t.snapshot.Engine, ForeignInstance: family.ForeignInstance, DryRun: t.DryRun}
		imported, err = patiently(ctx, func() (api.Imported, error) { return t.server.ImportInstance(ctx, asked) })
	}
	switch {
	case errors.Is(err, api.AlreadyExists):
		family.Obstacle = "another instance has its id here, or it was taken over with another --zone; see --id-prefix"
	case isRefusal(err):
		family.Obstacle = err.Error()
	case err != nil:
		return fmt.Errorf("instance %s: %w", id, err)
	}
	t.count(id, family, imported)
	return nil
}

// isRefusal tells what is wrong with one thing that was sent from what would be wrong with the next too.
func isRefusal(err error) bool {
	_, isAnswer := errors.AsType[*api.Error](err)
	code := api.CodeOf(err)
	return isAnswer && !isTemporary(err) && code != api.Unauthenticated && code != api.Forbidden && code != api.Internal
}

func isTemporary(err error) bool {
	return errors.Is(err, api.Unavailable) || errors.Is(err, api.TooManyRequests)
}

// patiently repeats, for two minutes, a call that is harmless to repeat and that the server cannot take now.
func patiently[T any](ctx context.Context, call func() (T, error)) (result T, err error) {
	waiting, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	_ = retry.Until(waiting, retry.Pauses(2*time.Second), func() error {
		result, err = call()
		if isTemporary(err) {
			return err
		}
		return nil
	})
	return result, err
}
