package main

import (
	"context"
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var departmentColumns = columns[api.Department]{"ID NAME PARENT HEAD MEMBERS", func(d api.Department) []string {
	return []string{d.ID, d.Name, d.Parent, d.Head, strconv.Itoa(d.Members)}
}}

func (c *cli) departments() *cobra.Command {
	command := commandGroup("departments", "List, add, change and delete departments", c.listDepartments,
		c.online("show ID", "Show a department", func(ctx context.Context, server *client.Client, args []string) error {
			department, err := server.Department(ctx, args[0])
			if err != nil {
				return err
			}
			return show(c, department, c.printDepartment)
		}),
		c.putDepartment(),
		c.online("delete ID", "Delete a department that has no members, and none below it",
			func(ctx context.Context, server *client.Client, args []string) error {
				if err := server.DeleteDepartment(ctx, args[0]); err != nil {
					return err
				}
				return c.confirm("%s: deleted", args[0])
			}))
	command.Example = `  flowledger departments put ops --name Operations --head mia
  flowledger departments put depot --parent ops
  flowledger users --department depot`
	return command
}

func (c *cli) listDepartments() *cobra.Command {
	return listCommand(c, "list", "List the departments", departmentColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Department], error) {
			return server.Departments(ctx, paging)
		})
}

func (c *cli) printDepartment(d api.Department) { departmentColumns.print(c, []api.Department{d}) }

func (c *cli) putDepartment() *cobra.Command {
	var (
		command *cobra.Command
		given   api.PutDepartment
	)
	command = c.online("put ID", "Add a department, or change what the flags name and keep the rest",
		func(ctx context.Context, server *client.Client, args []string) error {
			known, err := server.Department(ctx, args[0])
			if err != nil && !errors.Is(err, api.NotFound) {
				return err
			}
			isGiven := command.Flags().Changed
			saved, err := server.PutDepartment(ctx, args[0], api.PutDepartment{
				Name:   pick(isGiven("name"), given.Name, known.Name),
				Parent: pick(isGiven("parent"), given.Parent, known.Parent),
				Head:   pick(isGiven("head"), given.Head, known.Head),
			})
			if err != nil {
				return err
			}
			return show(c, saved, c.printDepartment)
		})
	command.Flags().StringVar(&given.Name, "name", "", "the `NAME` that people see")
	command.Flags().StringVar(&given.Parent, "parent", "", "the `ID` of the department that it is part of")
	command.Flags().StringVar(&given.Head, "head", "", "its head's `ID`")
	return command
}

var groupColumns = columns[api.Group]{
	"ID MEMBERS", func(g api.Group) []string { return []string{g.ID, strconv.Itoa(g.Members)} },
}

func (c *cli) groups() *cobra.Command {
	command := listCommand(c, "groups", "List the groups, and count their members", groupColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Group], error) {
			return server.Groups(ctx, paging)
		})
	command.Example = `  flowledger groups
  flowledger users --group finance`
	return command
}
