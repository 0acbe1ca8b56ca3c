package main

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var packageColumns = columns[api.Package]{"ID NAME START PARTICIPANTS", func(p api.Package) []string {
	return []string{p.ID, p.Name, p.Start, commas(slices.Sorted(maps.Keys(p.Participants)))}
}}

func (c *cli) packages() *cobra.Command {
	return commandGroup("packages", "List, show and delete packages; 'deploy' saves them", c.listPackages, c.showPackage(),
		c.listPackageConsumers(), c.deletePackage())
}

func (c *cli) deletePackage() *cobra.Command {
	var yes bool
	command := c.online("delete ID", "Delete a package; its definitions and runs stay",
		func(ctx context.Context, server *client.Client, args []string) error {
			return c.despite(ctx, membersWarning(ctx, server, args[0]), yes, func() error {
				if err := server.DeletePackage(ctx, args[0]); err != nil {
					return err
				}
				return c.confirm("%s: deleted", args[0])
			})
		})
	yesFlag(command, &yes)
	return command
}

func (c *cli) listPackages() *cobra.Command {
	return listCommand(c, "list", "List the packages", packageColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Package], error) {
			return server.Packages(ctx, paging)
		})
}

func (c *cli) showPackage() *cobra.Command {
	command := c.online("show ID", "Show a package",
		func(ctx context.Context, server *client.Client, args []string) error {
			pkg, err := server.Package(ctx, args[0])
			if err != nil {
				return err
			}
			return show(c, pkg, func(p api.Package) {
				c.facts("Package", p.ID, "Name", p.Name, "Start", p.Start, "Data", when(len(p.Data) > 0, compactJSON(p.Data)),
					"Participants", when(len(p.Participants) > 0, compactJSON(p.Participants)))
				printProblems(c.out, "", p.Problems)
			})
		})
	command.Aliases = []string{"get"}
	return command
}
