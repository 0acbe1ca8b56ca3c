package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/internal/design/templates"
	"github.com/flowledger/flowledger/internal/text/translate"
)

func (c *cli) templates() *cobra.Command {
	var language string
	command := c.offline("templates [ID]", "List the workflows to begin from, or print one's file",
		func(_ context.Context, args []string) error {
			spoken := translate.Preferred(language)
			if len(args) == 0 {
				all := templates.All(spoken)
				return show(c, all, func(all []templates.Template) {
					rows := [][]string{{"ID", "NAME", "GROUPS"}}
					for _, template := range all {
						rows = append(rows, []string{template.ID, template.Name, commas(template.Groups)})
					}
					c.table(rows...)
				})
			}
			template, err := templates.Find(args[0], spoken)
			if err != nil {
				return err
			}
			return c.printFile(template.Source)
		})
	command.Flags().StringVar(&language, "language", "en", "the `LANGUAGE` of its names and labels: en or zh")
	command.Example = "  flowledger templates travel > travel.yaml"
	return command
}
