package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/base/retry"
)

func (c *cli) ready() *cobra.Command {
	var wait time.Duration
	command := c.online("ready", "Exit 0 if the server can serve; for health checks and scripts",
		func(ctx context.Context, _ *client.Client, _ []string) error {
			limit := backoff.WithMaxElapsedTime(wait)
			if wait <= 0 {
				limit = backoff.WithMaxTries(1)
			}
			err := retry.Until(ctx, retry.Pauses(50*time.Millisecond), func() error { return c.askReady(ctx) }, limit)
			if err != nil {
				return err
			}
			return show(c, struct{}{}, func(struct{}) { c.say("ready") })
		})
	command.Flags().DurationVar(&wait, "wait", 0, "keep asking for this long")
	command.Example = "  flowledger serve & flowledger ready --wait 30s"
	return command
}

// askReady looks for the server anew each time, since one that is still starting has yet to note its address.
func (c *cli) askReady(ctx context.Context) error {
	const patience = 5 * time.Second
	server, err := client.New(c.readyConfig())
	if err != nil {
		return err
	}
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err = server.Ready(asking)
	if err != nil && ctx.Err() == nil && asking.Err() != nil {
		return fmt.Errorf("the server did not answer within %v", patience)
	}
	return err
}

// readyConfig takes any certificate from the local server, whose own names its public
// address and not the loopback one. So it sends that server no token, and needs none.
func (c *cli) readyConfig() client.Config {
	config := c.remote.config()
	if c.remote.server != "" {
		return config
	}
	if address, plain := strings.CutPrefix(config.Server, "http://"); plain && os.Getenv("FLOWLEDGER_TLS_CERT") != "" {
		config.Server = "https://" + address
	}
	trusting := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	return client.Config{Server: config.Server, HTTPClient: &http.Client{Transport: trusting}}
}
