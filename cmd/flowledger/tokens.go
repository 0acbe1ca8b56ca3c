package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var tokenColumns = columns[api.Token]{"ID USER NAME CREATED EXPIRES", func(t api.Token) []string {
	return []string{t.ID, t.User, t.Name, localTime(t.CreatedAt), localTimeOf(t.ExpiresAt)}
}}

func (c *cli) tokens() *cobra.Command {
	command := commandGroup("tokens", "List, create and revoke API tokens", c.listTokens, c.createToken(),
		c.online("revoke ID", "Stop a token from working",
			func(ctx context.Context, server *client.Client, args []string) error {
				if err := server.RevokeToken(ctx, args[0]); err != nil {
					return err
				}
				return c.confirm("%s: revoked", args[0])
			}))
	command.Example = `  flowledger users put billing --roles worker
  TOKEN=$(flowledger tokens create billing --name production)`
	command.Long = command.Short + `.
A token has the roles of its user, so add the user first: with the role app for
a backend that acts for its own users, or worker for one that does jobs.`
	return command
}

func (c *cli) listTokens() *cobra.Command {
	return listCommand(c, "list", "List the API tokens", tokenColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Token], error) {
			return server.Tokens(ctx, paging)
		})
}

func (c *cli) createToken() *cobra.Command {
	var name, expires string
	command := c.online("create USER", "Make a token for a user, and print it this once",
		func(ctx context.Context, server *client.Client, args []string) error {
			request := api.CreateToken{User: args[0], Name: name}
			if expires != "" {
				at, err := time.ParseInLocation(time.DateOnly, expires, time.Local)
				if err != nil {
					at, err = time.Parse(time.RFC3339, expires)
				}
				if err != nil {
					return usagef("--expires-at takes a day such as 2030-01-31, or a time such as 2030-01-31T12:00:00Z")
				}
				request.ExpiresAt = &at
			}
			token, err := server.CreateToken(ctx, request)
			if err != nil {
				return err
			}
			return show(c, token, func(token api.Token) {
				c.say("%s", token.Token)
				c.note("This token of %s is shown only now. Its id, for revoking it, is %s.", token.User, token.ID)
			})
		})
	command.Flags().StringVar(&name, "name", "", "a `NAME` that says what it is for")
	command.Flags().StringVar(&expires, "expires-at", "", "stop it working at this `TIME`, or when this day begins")
	return command
}
