package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) rebuild() *cobra.Command {
	command := c.online("rebuild", "Make the read models anew from the log, while the server keeps answering",
		func(ctx context.Context, server *client.Client, _ []string) error {
			began, progress := time.Now(), c.progress()
			stop := progress.every(func() {
				health, _ := server.Health(ctx) // Progress is a courtesy; the rebuild reports its own failure.
				for _, follower := range health.Followers {
					if follower.Kind == "rebuild" {
						progress.report("Rebuilding %s: %.0f%%", follower.Name, 100*follower.Progress)
					}
				}
			})
			report, err := server.Rebuild(ctx)
			stop()
			if err != nil {
				return err
			}
			return show(c, report, func(report api.RebuildReport) {
				c.say("Rebuilt the read models from %s in %v.", count(report.Events, "event"),
					time.Since(began).Round(time.Millisecond))
			})
		})
	command.Long = command.Short + ".\nIt covers all tenants and needs the root token. " +
		"No timer, child or cascade acts again."
	return command
}
