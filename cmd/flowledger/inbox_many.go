package main

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/model"
)

func (c *cli) countInbox() *cobra.Command {
	command := c.online("counts", "Count the caller's open work items",
		func(ctx context.Context, server *client.Client, _ []string) error {
			counts, err := server.InboxCounts(ctx)
			if err != nil {
				return err
			}
			return show(c, counts, func(counts api.InboxCounts) {
				c.say("%d open, %d overdue", counts.Open, counts.Overdue)
				var rows [][]string
				for _, id := range slices.Sorted(maps.Keys(counts.ByDefinition)) {
					rows = append(rows, []string{id, strconv.Itoa(counts.ByDefinition[id])})
				}
				c.table(rows...)
			})
		})
	c.remote.addActingFlags(command.Flags())
	return command
}

var resultColumns = columns[api.BulkResult]{"ITEM RESULT", func(result api.BulkResult) []string {
	return []string{result.ID, cmp.Or(when(result.OK, "done"), result.Detail, string(result.Code))}
}}

func (c *cli) finishMany(use, short string, outcome model.Outcome) *cobra.Command {
	finish := api.FinishMany{Outcome: outcome}
	command := c.online(use, short, func(ctx context.Context, server *client.Client, args []string) error {
		finish.IDs = args
		results, err := server.FinishMany(ctx, finish)
		if err != nil {
			return err
		}
		err = show(c, api.Page[api.BulkResult]{Items: results},
			func(api.Page[api.BulkResult]) { resultColumns.print(c, results) })
		if err == nil && slices.ContainsFunc(results, func(result api.BulkResult) bool { return !result.OK }) {
			return errReported
		}
		return err
	})
	commentFlag(command, &finish.Comment)
	c.remote.addActingFlags(command.Flags())
	return command
}
