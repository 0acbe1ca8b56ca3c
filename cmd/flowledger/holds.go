package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var holdColumns = columns[api.Hold]{"INSTANCE BY SINCE REASON", func(hold api.Hold) []string {
	return []string{hold.InstanceID, hold.By, localTime(hold.Since), hold.Reason}
}}

func (c *cli) holds() *cobra.Command {
	command := commandGroup("holds", "List, place and lift legal holds, which keep instances from being erased",
		c.listHolds, c.placeHold(), c.liftHold())
	command.Example = `  flowledger holds place ID --reason "Dispute 114"
  flowledger holds lift ID`
	return command
}

func (c *cli) listHolds() *cobra.Command {
	return listCommand(c, "list", "List the legal holds", holdColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Hold], error) {
			return server.Holds(ctx, paging)
		})
}

func (c *cli) placeHold() *cobra.Command {
	var place api.PlaceHold
	command := c.online("place ID", "Keep an instance, with its whole family, from being erased",
		func(ctx context.Context, server *client.Client, args []string) error {
			placed, err := server.PlaceHold(ctx, args[0], place)
			if err != nil {
				return err
			}
			return show(c, placed, func(placed api.Hold) { c.say("%s: on hold", placed.InstanceID) })
		})
	command.Flags().StringVar(&place.Reason, "reason", "", "the `TEXT` that admins and auditors will read")
	return command
}

func (c *cli) liftHold() *cobra.Command {
	return c.online("lift ID", "Lift a legal hold; a retention that has run out then erases the instance",
		func(ctx context.Context, server *client.Client, args []string) error {
			if err := server.LiftHold(ctx, args[0]); err != nil {
				return err
			}
			return c.confirm("%s: not on hold", args[0])
		})
}
