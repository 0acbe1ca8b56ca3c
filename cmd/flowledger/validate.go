package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/deploy"
	"github.com/flowledger/flowledger/model"
)

func (c *cli) validate() *cobra.Command {
	type verdict struct {
		File string `json:"file"`
		api.Validation
	}
	var format string
	command := c.offline("validate FILE...", "Check definitions without a server",
		func(ctx context.Context, paths []string) (failure error) {
			for file, err := range c.collect(paths) {
				if err := ctx.Err(); err != nil {
					return err
				}
				result := verdict{File: file.Path}
				if err != nil {
					result.Problems = []model.Problem{deploy.Unreadable(err)}
				} else {
					result.Validation = deploy.Check(file, format)
				}
				if !result.Valid {
					failure = errReported
				}
				if c.json {
					if err := jsonEncoder(c.out).Encode(result); err != nil {
						return err
					}
					continue
				}
				printProblems(c.out, file.Path, result.Problems)
				if result.Valid {
					c.say("%s: valid", file.Path)
				}
			}
			return failure
		})
	command.Flags().StringVar(&format, "format", "", whichFormat)
	command.Long = command.Short + `, so what they call is not checked.
It prints FILE:LINE: message, and exits 1 if any file has an error. With --json
it prints one {file, valid, problems} a line. A folder stands for its files.`
	command.Example = "  flowledger validate leave.yaml processes/*.bpmn"
	return command
}
