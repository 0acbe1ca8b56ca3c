package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/cli/deploy"
)

func (c *cli) whatIf() *cobra.Command {
	var definition, format string
	var limit int
	command := c.online("what-if FILE", "Say which past and running instances a file would have routed differently",
		func(ctx context.Context, server *client.Client, args []string) error {
			source, err := c.readDefinition(args[0])
			if err != nil {
				return err
			}
			id := definition
			if id == "" {
				draft, err := deploy.One(deploy.File{Path: args[0], Source: source}, format, "")
				if err != nil {
					return err
				}
				id = draft.Model.ID
			}
			stop := c.progress().waiting("Re-running instances")
			report, err := server.WhatIf(ctx, id, api.WhatIf{Limit: limit, File: &api.File{Source: source, Format: format}})
			stop()
			if err != nil {
				return &deploy.FileError{Path: args[0], Err: err}
			}
			if err := show(c, report, c.printDivergences); err != nil || len(report.Diverged) == 0 {
				return err
			}
			return errReported
		})
	command.Flags().StringVar(&definition, "definition", "",
		"try it on the definition with this `ID` (default the file's own)")
	command.Flags().StringVar(&format, "format", "", whichFormat)
	command.Flags().IntVar(&limit, "limit", 1000, "check the newest `N` instances")
	command.Long = command.Short + ".\nIt saves nothing and calls no worker. It exits 1 if any would, for use in CI."
	command.Example = "  flowledger what-if expense.yaml && flowledger deploy expense.yaml"
	return command
}

func (c *cli) printDivergences(report api.WhatIfReport) {
	if len(report.Diverged) > 0 {
		columns[api.Divergence]{"INSTANCE WAS NOW REASON", func(d api.Divergence) []string {
			return []string{d.InstanceID, describeStops(d.Was, d.WasStatus), describeStops(d.Now, d.NowStatus), d.Reason}
		}}.print(c, report.Diverged)
	}
	c.say("%d of %s would have gone differently.", len(report.Diverged), count(report.Checked, "instance"))
}

func describeStops(stops []api.Stop, status api.Status) string {
	described := make([]string, len(stops))
	for i, stop := range stops {
		people := commas(slices.Concat(stop.UserIDs, stop.GroupIDs, stop.DepartmentIDs))
		described[i] = stop.Node + when(people != "", " ("+people+")")
	}
	return cmp.Or(commas(described), string(status))
}
