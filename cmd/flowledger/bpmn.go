package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) definitionBPMN() *cobra.Command {
	var which api.Selector
	command := c.online("bpmn ID", "Write a version as BPMN 2.0, and say what BPMN cannot express",
		func(ctx context.Context, server *client.Client, args []string) error {
			file, err := server.BPMN(ctx, args[0], which)
			if err != nil {
				return err
			}
			for _, part := range file.Unexpressed {
				c.note("Only Flowledger reads, of %s: %s", cmp.Or(part.Node, part.LineID, "the model"), commas(part.Keys))
			}
			return c.printFile([]byte(file.XML))
		})
	textFlag(command.Flags(), &which, "version", whichVersion)
	command.Example = "  flowledger definitions bpmn leave > leave.bpmn"
	return command
}
