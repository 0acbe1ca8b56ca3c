package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) moveInstance() *cobra.Command {
	var move api.Move
	command := c.changeCommand("move ID", "Take an instance from some nodes to others, as a repair",
		func(ctx context.Context, server *client.Client, args []string) (api.Instance, error) {
			return server.MoveInstance(ctx, args[0], move)
		})
	flags := command.Flags()
	flags.StringArrayVar(&move.From, "from", nil, "cancel the work at this `NODE`; it can be given again")
	flags.StringArrayVar(&move.To, "to", nil, "go on at this `NODE`; it can be given again")
	flags.StringVarP(&move.Reason, "reason", "m", "", "record this `TEXT` with it")
	command.MarkFlagsOneRequired("from", "to")
	command.Example = `  flowledger instances move ID --from manager --to hr --reason "approved on paper"`
	return command
}
