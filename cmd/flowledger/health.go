package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var followerColumns = columns[api.Follower]{"NAME KIND PROGRESS LAG ERROR", func(f api.Follower) []string {
	return []string{f.Name, f.Kind, fmt.Sprintf("%.0f%%", 100*f.Progress), fmt.Sprintf("%.1fs", f.LagSeconds), f.Error}
}}

func (c *cli) health() *cobra.Command {
	return c.online("health", "Show how far the read models and subscribers are, and how much work is parked",
		func(ctx context.Context, server *client.Client, _ []string) error {
			health, err := server.Health(ctx)
			if err != nil {
				return err
			}
			return show(c, health, c.printHealth)
		})
}

func (c *cli) printHealth(health api.Health) {
	followerColumns.print(c, health.Followers)
	c.say("")
	c.say("Parked work: %d%s", health.Parked, when(health.Parked > 0, "; 'flowledger parked' lists it"))
}
