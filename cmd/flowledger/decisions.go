package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/formats/sheet"
	"github.com/flowledger/flowledger/model"
)

var decisionTableColumns = columns[api.DecisionTable]{
	"ID COLUMNS RULES UPDATED BY", func(t api.DecisionTable) []string {
		return []string{t.ID, commas(t.Columns), strconv.Itoa(t.Rules), localTime(t.UpdatedAt), t.UpdatedBy}
	},
}

func (c *cli) decisions() *cobra.Command {
	command := commandGroup("decisions", "List, show, save, try and delete decision tables", c.listDecisionTables,
		c.showDecisionTable(), c.putDecisionTable(), c.downloadDecisionTable(), c.tryDecisionTable(),
		c.online("delete ID", "Delete a decision table; steps that need it become incidents",
			func(ctx context.Context, server *client.Client, args []string) error {
				if err := server.DeleteDecisionTable(ctx, args[0]); err != nil {
					return err
				}
				return c.confirm("%s: deleted", args[0])
			}))
	command.Example = `  flowledger decisions put limits limits.xlsx
  flowledger decisions try limits --var costCentre=CC1 --var amount=7000`
	return command
}

func (c *cli) listDecisionTables() *cobra.Command {
	return listCommand(c, "list", "List the decision tables", decisionTableColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.DecisionTable], error) {
			return server.DecisionTables(ctx, paging)
		})
}

func (c *cli) showDecisionTable() *cobra.Command {
	return c.online("show ID", "Show a decision table",
		func(ctx context.Context, server *client.Client, args []string) error {
			table, err := server.DecisionTable(ctx, args[0])
			if err != nil {
				return err
			}
			return show(c, table, func(table api.DecisionTable) { c.table(slices.Insert(table.Rows, 0, table.Columns)...) })
		})
}

func (c *cli) putDecisionTable() *cobra.Command {
	return c.online("put ID FILE", "Create or replace a decision table from a CSV or XLSX file",
		func(ctx context.Context, server *client.Client, args []string) error {
			file, err := c.readFile(args[1])
			if err != nil {
				return err
			}
			table, err := server.PutDecisionTable(ctx, args[0], file)
			if refusal, is := errors.AsType[*api.Error](err); is && len(refusal.Errors) > 1 && !c.json {
				for _, fault := range refusal.Errors {
					c.note("%s:%d: %s", args[1], fault.Row, fault.Message)
				}
			}
			if err != nil {
				return err
			}
			return show(c, table, func(table api.DecisionTable) { c.say("%s: %s", table.ID, count(table.Rules, "rule")) })
		})
}

func (c *cli) downloadDecisionTable() *cobra.Command {
	return c.online("download ID FILE", "Write a decision table to an XLSX file",
		func(ctx context.Context, server *client.Client, args []string) error {
			if !strings.EqualFold(filepath.Ext(args[1]), ".xlsx") {
				return usagef("the file is a workbook; give it a name that ends in .xlsx")
			}
			table, err := server.DecisionTable(ctx, args[0])
			if err != nil {
				return err
			}
			rows := slices.Insert(table.Rows, 0, table.Columns)
			if err := replaceFile(args[1], func(to io.Writer) error { return sheet.WriteText(to, rows) }); err != nil {
				return err
			}
			return c.confirm("%s: written to %s", args[0], args[1])
		})
}

func (c *cli) tryDecisionTable() *cobra.Command {
	var given model.Variables
	command := c.online("try ID", "Show the first rule of a decision table that matches some values",
		func(ctx context.Context, server *client.Client, args []string) error {
			decision, err := server.TryDecisionTable(ctx, args[0], given)
			if err != nil {
				return err
			}
			return show(c, decision, func(decision api.Decision) {
				if decision.Rule == 0 {
					c.say("No rule matches.")
					return
				}
				c.say("Rule %d: %s", decision.Rule, compactJSON(decision.Results))
			})
		})
	variableFlags(command.Flags(), &given)
	return command
}
