package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

const whyErased = "the `TEXT` that auditors will read; it is never erased, so leave out what is"

func (c *cli) erase() *cobra.Command {
	command := &cobra.Command{
		Use: "erase", Short: "Destroy what a request said or what describes a person, for good", Args: noSuchCommand,
		Example: `  flowledger erase instance ID --reason "Asked for, case 2231"
  flowledger erase user lin --requests --reason "Left in 2019"`,
		RunE: func(command *cobra.Command, _ []string) error { return usagef("say which: %s", subcommands(command)) },
	}
	command.AddCommand(c.eraseInstance(), c.eraseUser())
	return command
}

func (c *cli) eraseInstance() *cobra.Command {
	var erase api.Erase
	command := c.online("instance ID", "Erase an ended or deleted instance with its children; who acted, and when, stays",
		func(ctx context.Context, server *client.Client, args []string) error {
			erased, err := server.EraseInstance(ctx, args[0], erase)
			if err != nil {
				return err
			}
			return show(c, erased, func(erased api.Erased) {
				c.say("Erased %s.", count(erased.Instances, "instance"))
				c.noteWhatStays(erased)
			})
		})
	command.Flags().StringVar(&erase.Reason, "reason", "", whyErased)
	return command
}

func (c *cli) eraseUser() *cobra.Command {
	var erase api.EraseUser
	command := c.online("user ID", "Erase a disabled person's name, mail address, attributes and password; their id stays",
		func(ctx context.Context, server *client.Client, args []string) error {
			erased, err := server.EraseUser(ctx, args[0], erase)
			if err != nil {
				return err
			}
			return show(c, erased, func(erased api.Erased) {
				c.say("Erased the user %s%s.", args[0], when(erase.Requests, " and "+count(erased.Instances, "instance")))
				c.noteWhatStays(erased)
			})
		})
	command.Flags().StringVar(&erase.Reason, "reason", "", whyErased)
	command.Flags().BoolVar(&erase.Requests, "requests", false, "erase the ended instances that they started too")
	return command
}

func (c *cli) noteWhatStays(erased api.Erased) {
	if len(erased.Kept) > 0 {
		c.note("These still run or are on hold, and stay: %s", commas(erased.Kept))
	}
	if !erased.Physical {
		c.note("EventStoreDB only withholds the data. To remove it, restore a backup into a new server.")
	}
	c.note("Backups made before now still hold the data.")
}

func (c *cli) userData() *cobra.Command {
	return c.online("data ID", "Write what is held about a person to standard output, as JSON",
		func(ctx context.Context, server *client.Client, args []string) error {
			if _, ok := terminalOf(c.out); ok {
				return server.UserData(ctx, args[0], screen{c.out})
			}
			return server.UserData(ctx, args[0], c.out)
		})
}
