package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/internal/formats/native"
)

func (c *cli) schema() *cobra.Command {
	command := c.offline("schema", "Print the JSON Schema of a model, for editors", func(context.Context, []string) error {
		return c.printFile(native.Schema())
	})
	command.Example = "  flowledger schema > flowledger.schema.json"
	return command
}
