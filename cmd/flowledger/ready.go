package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/client"
)

func (c *cli) ready() *cobra.Command {
	var wait time.Duration
	command := c.online("ready", "Exit 0 if the server can serve; for health checks and scripts",
		func(ctx context.Context, server *client.Client, _ []string) error {
			for deadline := time.Now().Add(wait); ; {
				err := askReady(ctx, server)
				if err == nil || !time.Now().Before(deadline) {
					return c.done(err, "ready")
				}
				select {
				case <-time.After(50 * time.Millisecond):
				case <-ctx.Done():
					return ctx.Err()
				}
				// A server that is still starting has yet to note its address.
				server, err = c.remote.connect()
				if err != nil {
					return err
				}
			}
		})
	command.Flags().DurationVar(&wait, "wait", 0, "keep asking for this long")
	command.Example = "  flowledger serve & flowledger ready --wait 30s"
	return command
}

func askReady(ctx context.Context, server *client.Client) error {
	const patience = 5 * time.Second
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := server.Ready(asking)
	if err != nil && ctx.Err() == nil && asking.Err() != nil {
		return fmt.Errorf("the server did not answer within %v", patience)
	}
	return err
}
