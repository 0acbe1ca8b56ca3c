package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func (c *cli) events() *cobra.Command {
	var query api.EventQuery
	var follow bool
	var limit uint
	command := c.online("events", "Print the tenant's events in order; with --json, one a line",
		func(ctx context.Context, server *client.Client, _ []string) error {
			reading, stop := context.WithCancel(ctx)
			defer stop()
			var printed uint
			handle := func(event api.Event) error {
				printed++
				if printed == limit {
					stop()
				}
				return c.printEvent(event)
			}
			read := eachEvent
			if follow {
				read = (*client.Client).FollowEvents
			}
			// Being interrupted is how following ends.
			if err := read(server, reading, query, handle); reading.Err() == nil || (!follow && ctx.Err() != nil) {
				return err
			}
			return nil
		})
	flags := command.Flags()
	flags.BoolVarP(&follow, "follow", "f", false, "go on with new events until interrupted")
	flags.UintVar(&limit, "limit", 0, "stop after `N` events")
	flags.StringVar(&query.After, "after", "", "begin after this `POSITION`")
	flags.StringVar(&query.Type, "type", "", "only events of this `TYPE`")
	flags.StringVar(&query.Actor, "actor", "", "only events by this `USER`")
	flags.StringVar(&query.Via, "via", "", "only what this `USER` did in someone else's name")
	timeFlag(flags, &query.From, "from", "only events from this `TIME` on")
	timeFlag(flags, &query.To, "to", "only events up to this `TIME`")
	command.Example = "  flowledger events --type WorkItemFinished --actor mia\n  flowledger events --follow --json"
	return command
}

func eachEvent(server *client.Client, ctx context.Context, query api.EventQuery, handle func(api.Event) error) error {
	return paging.Each(func(part api.Paging) (api.Page[api.Event], error) {
		query.Paging = part
		return server.Events(ctx, query)
	}, func(event api.Event) error { return cmp.Or(handle(event), ctx.Err()) })
}

func (c *cli) printEvent(event api.Event) error {
	if c.json {
		return jsonEncoder(c.out).Encode(wire.EventOf(event))
	}
	_, err := fmt.Fprintln(c.out, escapeControls(fmt.Sprintf("%6s  %s  %-20s  %s  %s",
		event.Position, localTime(event.At), event.Type, event.Actor+when(event.Via != "", " via "+event.Via), event.Stream)))
	return err
}
