package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var userColumns = columns[api.User]{"ID NAME ROLES GROUPS MANAGER STATE", func(u api.User) []string {
	return []string{u.ID, u.Name, commas(u.Roles), commas(u.Groups), u.Manager, when(u.Disabled, "disabled")}
}}

func (c *cli) users() *cobra.Command {
	command := commandGroup("users", "List, add and change users", c.listUsers, c.showUser(), c.putUser(),
		c.handOverUser())
	command.Example = `  flowledger users put ana --name "Ana Ruiz" --roles admin --password-stdin
  flowledger users put lin --groups staff --manager ana
  flowledger users put lin --disabled --revoke-tokens`
	return command
}

func (c *cli) listUsers() *cobra.Command {
	var query api.UserQuery
	command := listCommand(c, "list", "List the users", userColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.User], error) {
			query.Paging = paging
			return server.Users(ctx, query)
		})
	command.Flags().StringVar(&query.Search, "search", "", "only those whose id or name holds this `TEXT`")
	return command
}

func (c *cli) showUser() *cobra.Command {
	command := c.online("show [ID]", "Show a user, or the caller",
		func(ctx context.Context, server *client.Client, args []string) error {
			if len(args) == 0 {
				me, err := server.Me(ctx)
				if err != nil {
					return err
				}
				return show(c, me, c.printUser)
			}
			user, err := server.User(ctx, args[0])
			if err != nil {
				return err
			}
			return show(c, user, c.printUser)
		})
	command.Aliases = []string{"get"}
	return command
}

func (c *cli) printUser(user api.User) { userColumns.print(c, []api.User{user}) }

func (c *cli) putUser() *cobra.Command {
	var (
		command     *cobra.Command
		given       api.PutUser
		roles       []string
		hasPassword bool
	)
	command = c.online("put ID", "Add a user, or change what the flags name and keep the rest",
		func(ctx context.Context, server *client.Client, args []string) error {
			for _, role := range roles {
				given.Roles = append(given.Roles, api.Role(role))
			}
			if hasPassword {
				password, err := c.readPassword()
				if err != nil {
					return err
				}
				given.Password = password
			}
			saved, err := changeUser(ctx, server, args[0], given, command.Flags().Changed)
			if err != nil {
				return err
			}
			return show(c, saved, c.printUser)
		})
	command.Aliases = []string{"add", "set"}
	flags := command.Flags()
	flags.StringVar(&given.Name, "name", "", "the `NAME` that others see")
	flags.StringSliceVar(&roles, "roles", nil,
		"all their `ROLES`, with commas between: admin, designer, app, worker, user")
	flags.StringSliceVar(&given.Groups, "groups", nil, "all their `GROUPS`, with commas between")
	flags.StringVar(&given.Manager, "manager", "", "their manager's `ID`")
	flags.BoolVar(&given.Disabled, "disabled", false,
		"end their sign-ins, and stop their API tokens until --disabled=false")
	flags.BoolVar(&given.RevokeTokens, "revoke-tokens", false, "revoke all their API tokens for good")
	requiredText(flags, &given.IfMatch, "if-match", "refuse unless they still have this `ETAG`, which --json shows")
	flags.BoolVar(&hasPassword, "password-stdin", false, "set a password, typed unseen or piped in")
	return command
}

// changeUser keeps what was not given, also if someone else changes that meanwhile.
func changeUser(
	ctx context.Context, server *client.Client, id string, given api.PutUser, isGiven func(flag string) bool,
) (api.User, error) {
	for {
		known, err := server.User(ctx, id)
		if errors.Is(err, api.NotFound) {
			known.ETag = directory.ETag(0)
		} else if err != nil {
			return api.User{}, err
		}
		saved, err := server.PutUser(ctx, id, api.PutUser{
			Name:     pick(isGiven("name"), given.Name, known.Name),
			Roles:    pick(isGiven("roles"), given.Roles, known.Roles),
			Groups:   pick(isGiven("groups"), given.Groups, known.Groups),
			Manager:  pick(isGiven("manager"), given.Manager, known.Manager),
			Disabled: pick(isGiven("disabled"), given.Disabled, known.Disabled),
			IfMatch:  cmp.Or(given.IfMatch, known.ETag),
			Password: given.Password, RevokeTokens: given.RevokeTokens,
		})
		if !errors.Is(err, api.Stale) || given.IfMatch != "" {
			return saved, err
		}
	}
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

// readPassword keeps a password out of the shell's history and the list of processes.
func (c *cli) readPassword() (string, error) {
	line, err := c.readSecretLine()
	if err != nil {
		return "", err
	}
	password := strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n")
	if password == "" {
		return "", usagef("the password is empty; type one, or pipe it in")
	}
	return password, nil
}

func (c *cli) readSecretLine() (string, error) {
	if descriptor, ok := terminalOf(c.in); ok {
		fmt.Fprint(c.err, "Password: ")
		typed, err := term.ReadPassword(descriptor)
		fmt.Fprintln(c.err)
		return string(typed), err
	}
	line, err := bufio.NewReader(c.in).ReadString('\n')
	if errors.Is(err, io.EOF) {
		return line, nil
	}
	return line, err
}
