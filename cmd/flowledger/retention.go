package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/model"
)

func (c *cli) definitionRetention() *cobra.Command {
	var after string
	var keep, dryRun bool
	command := c.online("retention ID", "Show or set how long after their end a definition's instances are erased",
		func(ctx context.Context, server *client.Client, args []string) error {
			if keep && after != "" {
				return usagef("give either --after or --keep")
			}
			kept, err := server.Retention(ctx, args[0])
			if keep || after != "" {
				kept.After = model.Duration(after)
			}
			if err == nil && (keep || after != "" || dryRun) {
				kept, err = server.SetRetention(ctx, args[0], api.SetRetention{After: kept.After, DryRun: dryRun})
			}
			if err != nil {
				return err
			}
			return show(c, kept, c.printRetention)
		})
	requiredText(command.Flags(), &after, "after", "erase them this `DURATION` after they end, old ones too")
	command.Flags().BoolVar(&keep, "keep", false, "keep them for good")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "change nothing, and say how many would go now")
	command.Example = `  flowledger definitions retention leave --after P7Y --dry-run`
	return command
}

func (c *cli) printRetention(kept api.Retention) {
	switch {
	case kept.Due != nil:
		c.say("%s would be erased now. Nothing was changed.", count(*kept.Due, "instance"))
	case kept.After == "":
		c.say("Its instances are kept for good.")
	default:
		c.say("Its instances are erased %s after they end.", kept.After)
	}
}
