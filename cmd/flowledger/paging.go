package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/core/paging"
)

const largestPage = paging.MaxLimit

// listCommand makes a command that prints a list.
func listCommand[T any](c *cli, use, short string, cols columns[T],
	read func(ctx context.Context, server *client.Client, args []string, paging api.Paging) (api.Page[T], error),
) *cobra.Command {
	var limit uint
	var cursor string
	command := c.online(use, short, func(ctx context.Context, server *client.Client, args []string) error {
		found, err := readPages(int(limit), cursor,
			func(paging api.Paging) (api.Page[T], error) { return read(ctx, server, args, paging) })
		if err != nil {
			return err
		}
		return show(c, found, func(found api.Page[T]) {
			cols.print(c, found.Items)
			if found.Total != nil {
				c.say("%d in all", *found.Total)
			}
			if found.Next != "" {
				c.note("There may be more: --limit 0 lists them all.")
			}
		})
	})
	command.Flags().UintVar(&limit, "limit", 50, "list at most `N`; 0 lists all")
	command.Flags().StringVar(&cursor, "cursor", "", "go on from the `NEXT` of an earlier --json answer")
	return command
}

// readPages reads pages until it has limit items, or with no limit all.
func readPages[T any](limit int, cursor string, read func(api.Paging) (api.Page[T], error)) (api.Page[T], error) {
	all := api.Page[T]{Items: []T{}, Next: cursor}
	for {
		paging := api.Paging{Limit: largestPage, Cursor: all.Next}
		if limit > 0 {
			paging.Limit = min(largestPage, limit-len(all.Items))
		}
		page, err := read(paging)
		all.Items, all.Next, all.Total = append(all.Items, page.Items...), page.Next, page.Total
		if err != nil || all.Next == "" || (limit > 0 && len(all.Items) >= limit) {
			return all, err
		}
	}
}
