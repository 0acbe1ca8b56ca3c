package main

import (
	"bufio"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var (
	connectionColumns = columns[api.Connection]{"ID URL HEADERS", func(c api.Connection) []string {
		return []string{c.ID, c.URL, commas(slices.Sorted(maps.Keys(c.Headers)))}
	}}
	callColumns = columns[api.ConnectionCall]{"AT INSTANCE NODE METHOD STATUS MS ERROR",
		func(c api.ConnectionCall) []string {
			status := when(c.Status > 0, strconv.Itoa(c.Status))
			return []string{localTime(c.At), c.InstanceID, c.Node, c.Method, status, strconv.Itoa(c.Millis), c.Error}
		}}
)

func (c *cli) connections() *cobra.Command {
	return commandGroup("connections", "List, save and test the systems that http nodes call", c.listConnections,
		c.showConnection(), c.putConnection(), c.testConnection(),
		listCommand(c, "calls ID", "List a connection's recent calls", callColumns,
			func(
				ctx context.Context, server *client.Client, args []string, paging api.Paging,
			) (api.Page[api.ConnectionCall], error) {
				return server.ConnectionCalls(ctx, args[0], paging)
			}),
		c.online("delete ID", "Delete a connection; steps that need it become incidents",
			func(ctx context.Context, server *client.Client, args []string) error {
				if err := server.DeleteConnection(ctx, args[0]); err != nil {
					return err
				}
				return c.confirm("%s: deleted", args[0])
			}))
}

func (c *cli) listConnections() *cobra.Command {
	return listCommand(c, "list", "List the connections", connectionColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Connection], error) {
			return server.Connections(ctx, paging)
		})
}

func (c *cli) showConnection() *cobra.Command {
	return c.online("show ID", "Show a connection, without its secrets",
		func(ctx context.Context, server *client.Client, args []string) error {
			found, err := server.Connection(ctx, args[0])
			if err != nil {
				return err
			}
			return show(c, found, c.printConnection)
		})
}

func (c *cli) printConnection(shown api.Connection) {
	c.facts("Connection", shown.ID, "URL", shown.URL, "Headers", commas(slices.Sorted(maps.Keys(shown.Headers))))
}

func (c *cli) putConnection() *cobra.Command {
	var asked, kept []string
	command := c.online("put ID URL", "Create or replace a connection",
		func(ctx context.Context, server *client.Client, args []string) error {
			headers, err := c.readHeaders(asked)
			if err != nil {
				return err
			}
			for _, name := range kept {
				if _, given := headers[name]; given {
					return usagef("%s is under both --header and --keep; choose one", name)
				}
				headers[name] = ""
			}
			saved, err := server.PutConnection(ctx, args[0], api.PutConnection{URL: args[1], Headers: headers})
			if err != nil {
				return err
			}
			return show(c, saved, c.printConnection)
		})
	command.Flags().StringSliceVar(&asked, "header", nil,
		"send the header with this `NAME`; its value is typed unseen or piped in, a line for each")
	command.Flags().StringSliceVar(&kept, "keep", nil, "keep the stored header with this `NAME`; others are removed")
	command.Example = `  echo "$KEY" | flowledger connections put erp https://erp.example.com/api --header X-Api-Key
  flowledger connections put erp https://erp.example.com/v2 --keep X-Api-Key`
	return command
}

// readHeaders takes no value from the command line, which other users of a machine can see.
func (c *cli) readHeaders(names []string) (map[string]string, error) {
	headers, piped := map[string]string{}, bufio.NewReader(c.in)
	for _, name := range names {
		if strings.ContainsAny(name, ":= ") {
			return nil, usagef("--header takes only a name; type its value when asked, or pipe it in")
		}
		line, err := c.readSecretLine(name, piped)
		if err != nil {
			return nil, err
		}
		headers[name] = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if headers[name] == "" {
			return nil, usagef("the value of %s is empty; type one, or pipe it in", name)
		}
	}
	return headers, nil
}

func (c *cli) testConnection() *cobra.Command {
	return c.online("test ID", "Send a GET to a connection's URL; exit 1 unless it answers 2xx",
		func(ctx context.Context, server *client.Client, args []string) error {
			call, err := server.TestConnection(ctx, args[0])
			if err != nil {
				return err
			}
			err = show(c, call, func(call api.ConnectionCall) {
				if call.Error != "" {
					c.say("%s: %s", args[0], call.Error)
				} else {
					c.say("%s: answered %d after %d ms", args[0], call.Status, call.Millis)
				}
			})
			if err == nil && (call.Error != "" || call.Status/100 != 2) {
				return errReported
			}
			return err
		})
}
