package main

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) migrate() *cobra.Command {
	var migration api.Migration
	var definition string
	var from int
	command := c.online("migrate [ID...]", "Move instances to another version of their definition",
		func(ctx context.Context, server *client.Client, ids []string) (err error) {
			if (len(ids) > 0) == (definition != "") {
				return usagef("name either instances, or --definition and --from")
			}
			if definition != "" {
				ids, err = unfinishedOn(ctx, server, definition, from)
				if err != nil {
					return err
				}
			}
			return c.migrateAll(ctx, server, ids, migration)
		})
	flags := command.Flags()
	flags.IntVar(&migration.Version, "to", 0, "the `VERSION` to move to")
	flags.StringVar(&definition, "definition", "", "move all unfinished instances of the definition with this `ID`")
	flags.IntVar(&from, "from", 0, "the `VERSION` that those are on")
	pairFlag(flags, &migration.Nodes, "map", "say where a node went, as `OLD=NEW`", asText[string])
	flags.BoolVar(&migration.DryRun, "dry-run", false, "only say what would happen")
	command.MarkFlagsOneRequired("to")
	command.MarkFlagsRequiredTogether("definition", "from")
	command.Long = command.Short + `.
Each moves whole or not at all. One that is refused does not stop the others,
and makes the command exit 1. It is safe to run again.`
	command.Example = `  flowledger instances migrate ID --to 2 --map review=first-review
  flowledger instances migrate --definition leave --from 1 --to 2 --dry-run`
	return command
}

func unfinishedOn(ctx context.Context, server *client.Client, definition string, number int) (ids []string, err error) {
	version, err := server.Definition(ctx, definition, api.Selector(strconv.Itoa(number)))
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, status := range []api.Status{api.StatusPending, api.StatusSuspended, api.StatusFaulted, api.StatusRunning} {
		query := api.InstanceQuery{VersionID: version.VersionID, Status: status, Paging: api.Paging{Limit: largestPage}}
		for more := true; more; more = query.Cursor != "" {
			page, err := server.Instances(ctx, query)
			if err != nil {
				return nil, err
			}
			for _, instance := range page.Items {
				if !seen[instance.ID] {
					seen[instance.ID], ids = true, append(ids, instance.ID)
				}
			}
			query.Cursor = page.Next
		}
	}
	return ids, nil
}

func (c *cli) migrateAll(ctx context.Context, server *client.Client, ids []string, migration api.Migration) error {
	results, progress := make([]api.BulkResult, len(ids)), c.progress()
	var tried, moved atomic.Int64
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for i := 0; i < len(ids) && working.Err() == nil; i++ {
		group.Go(func() error {
			_, err := server.MigrateInstance(working, ids[i], migration)
			results[i] = api.BulkResult{ID: ids[i], OK: err == nil, Code: api.CodeOf(err)}
			progress.report("Migrating: %d of %d", tried.Add(1), len(ids))
			switch results[i].Code {
			case "":
				moved.Add(1)
			case api.Unavailable, api.Unauthenticated, api.Forbidden, api.Internal:
				return err
			default:
				results[i].Detail = err.Error()
			}
			return nil
		})
	}
	err := errors.Join(group.Wait(), ctx.Err())
	progress.clear()
	summary := func(say func(string, ...any)) {
		verb := "Moved"
		if migration.DryRun {
			verb = "Would move"
		}
		say("%s %d of %s to version %d.", verb, moved.Load(), count(len(ids), "instance"), migration.Version)
	}
	if err != nil {
		summary(c.note)
		return err
	}
	err = show(c, api.Page[api.BulkResult]{Items: results}, func(api.Page[api.BulkResult]) {
		for _, result := range results {
			if !result.OK {
				c.say("%s: %s (%s)", result.ID, result.Detail, string(result.Code))
			}
		}
		summary(c.say)
	})
	if err == nil && int(moved.Load()) < len(ids) {
		return errReported
	}
	return err
}
