package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/internal/cli/deploy"
	"github.com/flowledger/flowledger/internal/formats/diagram"
)

func (c *cli) diagram() *cobra.Command {
	var definition, format string
	command := c.offline("diagram FILE", "Draw a definition as SVG, without a server",
		func(_ context.Context, args []string) error {
			source, err := c.readDefinition(args[0])
			if err != nil {
				return err
			}
			draft, err := deploy.One(deploy.File{Path: args[0], Source: source}, format, definition)
			if err != nil {
				return err
			}
			return c.printFile(diagram.SVG(&draft.Model, diagram.Marks{}))
		})
	command.Flags().StringVar(&definition, "definition", "", "of several in the file, draw the one with this `ID`")
	command.Flags().StringVar(&format, "format", "", whichFormat)
	command.Example = "  flowledger diagram leave.yaml > leave.svg"
	return command
}
