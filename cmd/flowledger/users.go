package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/model"
)

var userColumns = columns[api.User]{"ID NAME ROLES GROUPS MANAGER DEPARTMENT STATE", func(u api.User) []string {
	return []string{u.ID, u.Name, commas(u.Roles), commas(u.Groups), u.Manager, u.Department, when(u.Disabled, "disabled")}
}}

func (c *cli) users() *cobra.Command {
	command := commandGroup("users", "List, add and change users", c.listUsers, c.showUser(), c.putUser(),
		c.handOverUser(), c.importStaff(), c.changePassword(), c.userData())
	command.Example = `  flowledger users put ana --name "Ana Ruiz" --roles admin --password-stdin
  flowledger users put lin --groups staff --manager ana
  flowledger users put lin --disabled --revoke-tokens
  flowledger users import staff.xlsx --dry-run`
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
	command.Flags().StringVar(&query.Group, "group", "", "only the members of this `GROUP`")
	command.Flags().StringVar(&query.Department, "department", "", "only those in the department with this `ID`")
	command.Flags().StringVar(&query.Manager, "manager", "", "only those whose manager has this `ID`")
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

func (c *cli) printUser(user api.User) {
	userColumns.print(c, []api.User{user})
	c.facts("Email", user.Email, "Locale", user.Locale, "Attributes",
		when(len(user.Attributes) > 0, compactJSON(user.Attributes)), "Successor", user.Successor)
}

func (c *cli) putUser() *cobra.Command {
	var (
		command     *cobra.Command
		given       api.PutUser
		roles       []string
		hasPassword bool
		attributes  []string
		untie       bool
	)
	command = c.online("put ID", "Add a user, or change what the flags name and keep the rest",
		func(ctx context.Context, server *client.Client, args []string) error {
			for _, role := range roles {
				given.Roles = append(given.Roles, api.Role(role))
			}
			if hasPassword {
				password, err := c.readPassword("Password", bufio.NewReader(c.in))
				if err != nil {
					return err
				}
				given.Password = password
			}
			given.Attributes = model.Variables{}
			for _, attribute := range attributes {
				name, text, found := strings.Cut(attribute, "=")
				if !found || name == "" {
					return usagef("--attribute takes NAME=TEXT, not %q", attribute)
				}
				given.Attributes[name] = text
			}
			given.SingleSignOn = pick(untie, new(false), nil)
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
	given.Email = flags.String("email", "", "their mail `ADDRESS`")
	given.Locale = flags.String("locale", "", "their language, as a `TAG` such as en or zh-CN")
	given.Department = flags.String("department", "", "their department's `ID`; one that is new is made")
	flags.StringArrayVar(&attributes, "attribute", nil, "set one attribute as `NAME=TEXT`, or remove it with NAME=")
	flags.BoolVar(&untie, "reset-sign-on", false, "untie them from their account at the identity provider")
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
			Name:         pick(isGiven("name"), given.Name, known.Name),
			Roles:        pick(isGiven("roles"), given.Roles, known.Roles),
			Groups:       pick(isGiven("groups"), given.Groups, known.Groups),
			Manager:      pick(isGiven("manager"), given.Manager, known.Manager),
			Disabled:     pick(isGiven("disabled"), given.Disabled, known.Disabled),
			IfMatch:      cmp.Or(given.IfMatch, known.ETag),
			Email:        pick(isGiven("email"), given.Email, nil),
			Locale:       pick(isGiven("locale"), given.Locale, nil),
			Department:   pick(isGiven("department"), given.Department, nil),
			Attributes:   pick(isGiven("attribute"), withAttributes(known.Attributes, given.Attributes), nil),
			SingleSignOn: given.SingleSignOn,
			Password:     given.Password, RevokeTokens: given.RevokeTokens,
		})
		if !errors.Is(err, api.Stale) || given.IfMatch != "" {
			return saved, err
		}
	}
}

// withAttributes removes those that are given as empty.
func withAttributes(known, given model.Variables) model.Variables {
	all := model.Variables{}
	maps.Copy(all, known)
	for name, text := range given {
		all[name] = text
		if text == "" {
			delete(all, name)
		}
	}
	return all
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func (c *cli) changePassword() *cobra.Command {
	return c.online("password", "Change the caller's own password: the current and the new one are typed or piped in",
		func(ctx context.Context, server *client.Client, _ []string) error {
			piped := bufio.NewReader(c.in)
			current, err := c.readPassword("Current password", piped)
			if err != nil {
				return err
			}
			next, err := c.readPassword("New password", piped)
			if err != nil {
				return err
			}
			if err := server.ChangePassword(ctx, api.PasswordChange{Current: current, New: next}); err != nil {
				return err
			}
			return c.confirm("The password is changed, and the other sign-ins have ended.")
		})
}
