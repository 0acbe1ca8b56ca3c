package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var delegationColumns = columns[api.Delegation]{
	"ID AWAY DELEGATE FROM UNTIL DEFINITIONS",
	func(d api.Delegation) []string {
		return []string{d.ID, d.User, d.To, localTime(d.From), localTimeOf(d.Until), cmp.Or(commas(d.DefinitionIDs), "all")}
	},
}

func (c *cli) delegations() *cobra.Command {
	command := commandGroup("delegations", "List, add and delete delegations of people who are away", c.listDelegations,
		c.addDelegation(),
		c.online("delete ID", "End a delegation now", func(ctx context.Context, server *client.Client, args []string) error {
			if err := server.DeleteDelegation(ctx, args[0]); err != nil {
				return err
			}
			return c.confirm("%s: deleted", args[0])
		}))
	command.Example = "  flowledger delegations add mia dan --until 2030-01-31"
	return command
}

func (c *cli) listDelegations() *cobra.Command {
	var query api.DelegationQuery
	command := listCommand(c, "list", "List the delegations that have not run out", delegationColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Delegation], error) {
			query.Paging = paging
			return server.Delegations(ctx, query)
		})
	command.Flags().StringVar(&query.User, "away", "", "only those of this `USER`")
	command.Flags().StringVar(&query.To, "to", "", "only those to this `USER`")
	return command
}

func (c *cli) addDelegation() *cobra.Command {
	var asked api.NewDelegation
	command := c.online("add USER DELEGATE", "Let a delegate act on a user's items",
		func(ctx context.Context, server *client.Client, args []string) error {
			asked.User, asked.To = args[0], args[1]
			made, err := server.Delegate(ctx, asked)
			if err != nil {
				return err
			}
			return show(c, made, func(made api.Delegation) { delegationColumns.print(c, []api.Delegation{made}) })
		})
	timeFlag(command.Flags(), &asked.From, "from", "begin at this `TIME` (default now)")
	timeFlag(command.Flags(), &asked.Until, "until",
		"end at this `TIME`; a date ends it as that day begins (default never)")
	command.Flags().StringSliceVar(&asked.DefinitionIDs, "definitions", nil,
		"only for these definitions' `IDS`, with commas between")
	return command
}

func (c *cli) handOverUser() *cobra.Command {
	return c.online("handover ID SUCCESSOR", "Pass a user's open items, reports and departments to a successor",
		func(ctx context.Context, server *client.Client, args []string) error {
			done, err := server.HandOver(ctx, args[0], args[1])
			if err != nil {
				return err
			}
			err = show(c, done, func(done api.HandedOver) {
				c.say("%s: %s passed to %s", args[0], count(done.Items, "item"), args[1])
				for _, item := range done.Refused {
					c.say("%s stays: %s", item.ID, item.Detail)
				}
			})
			if err == nil && len(done.Refused) > 0 {
				return errReported
			}
			return err
		})
}
