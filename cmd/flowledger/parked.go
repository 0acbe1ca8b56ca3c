package main

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var parkedColumns = columns[api.ParkedWork]{
	"ID SUBSCRIBER AFTER CONCERNS SINCE RETRIES ERROR", func(work api.ParkedWork) []string {
		concerns := cmp.Or(when(work.InstanceID != "", "instance "+work.InstanceID),
			when(work.DefinitionID != "", "definition "+work.DefinitionID), when(work.FileID != "", "file "+work.FileID),
			work.Stream)
		return []string{
			work.ID, work.Subscriber, cmp.Or(work.EventType, localTimeOf(work.DueAt)), concerns,
			localTime(work.ParkedAt), strconv.Itoa(work.Retries), work.Error,
		}
	},
}

func (c *cli) parked() *cobra.Command {
	command := commandGroup("parked", "List, retry and dismiss work that kept failing or was refused",
		c.listParked, c.retryParked(), c.dismissParked())
	command.Example = `  flowledger parked
  flowledger parked retry ID
  flowledger parked retry --all
  flowledger parked dismiss ID`
	return command
}

func (c *cli) listParked() *cobra.Command {
	return listCommand(c, "list", "List the parked work, oldest first", parkedColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.ParkedWork], error) {
			page, err := server.Parked(ctx, paging)
			if err == nil && len(page.Items) == 0 && paging.Cursor == "" && !c.json {
				c.note("Nothing is parked.")
			}
			return page, err
		})
}

func (c *cli) retryParked() *cobra.Command {
	var all bool
	command := c.online("retry [ID]", "Try parked work again now; what fails stays parked, and the exit code is 1",
		func(ctx context.Context, server *client.Client, args []string) error {
			if all == (len(args) == 1) {
				return usagef("give either the ID of one piece of work, or --all")
			}
			var retries api.ParkedRetries
			var err error
			if all {
				retries, err = server.RetryAllParked(ctx)
			} else {
				retries, err = server.RetryParked(ctx, args[0])
			}
			if err != nil {
				return err
			}
			if err := show(c, retries, c.printRetries); err != nil || retries.Failed == 0 {
				return err
			}
			return errReported
		})
	command.Flags().BoolVar(&all, "all", false, "retry all that is parked")
	return command
}

func (c *cli) printRetries(retries api.ParkedRetries) {
	c.say("%d done, %d failed.", retries.Done, retries.Failed)
	if retries.Failed > 0 {
		c.note("What failed stays parked. %s: %s", pick(retries.Failed == 1, "The cause", "One cause"), retries.Error)
	}
}

func (c *cli) dismissParked() *cobra.Command {
	return c.online("dismiss ID", "Give parked work up for good",
		func(ctx context.Context, server *client.Client, args []string) error {
			if err := server.DismissParked(ctx, args[0]); err != nil {
				return err
			}
			return c.confirm("%s: dismissed", args[0])
		})
}
