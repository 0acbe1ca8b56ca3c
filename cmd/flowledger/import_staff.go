package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) importStaff() *cobra.Command {
	var list api.StaffList
	command := c.online("import FILE", "Add and change users by a CSV or XLSX staff list",
		func(ctx context.Context, server *client.Client, args []string) (err error) {
			list.File, err = os.ReadFile(args[0])
			if err != nil {
				return err
			}
			progress := c.progress()
			list.Progress = func(done, total int) { progress.report("Saving: %d of %d", done, total) }
			report, err := server.ImportStaff(ctx, list)
			progress.clear()
			if refusal, is := errors.AsType[*api.Error](err); is && len(refusal.Errors) > 1 && !c.json {
				for _, fault := range refusal.Errors {
					c.note("%s: row %d: %s", args[0], fault.Row, fault.Message)
				}
				return refusal.Code.Errorf("nothing was imported; mend those rows")
			}
			if err != nil {
				return err
			}
			return show(c, report, c.printStaffReport)
		})
	command.Flags().BoolVar(&list.DryRun, "dry-run", false, "check the file, show what would change, and write nothing")
	command.Long = command.Short + `.
Its columns are id, name, email, manager, department, groups and disabled; others
become attributes. Absent columns change nothing, and an empty cell removes its
value. If any row is wrong, nothing is written.`
	return command
}

func (c *cli) printStaffReport(report api.StaffReport) {
	if len(report.Ignored) > 0 {
		c.note("Roles and passwords are never imported, so these columns were ignored: %s", commas(report.Ignored))
	}
	if report.Preview == nil {
		c.say("Created %d, updated %d, unchanged %d.", report.Created, report.Updated, report.Unchanged)
		return
	}
	rows := [][]string{{"ROW", "ID", "CHANGE"}}
	for _, row := range report.Preview.Rows {
		var changes []string
		for _, change := range row.Changes {
			changes = append(changes,
				fmt.Sprintf("%s %s%q", change.Column, when(!row.Created, strconv.Quote(change.Was)+" -> "), change.Now))
		}
		rows = append(rows, []string{strconv.Itoa(row.Row), row.ID, when(row.Created, "new: ") + commas(changes)})
	}
	if len(rows) > 1 {
		c.table(rows...)
	}
	if more := report.Created + report.Updated - len(report.Preview.Rows); more > 0 {
		c.say("And %d more.", more)
	}
	c.facts("New departments:", commas(report.Preview.Departments))
	c.say("Would create %d, update %d and leave %d unchanged.", report.Created, report.Updated, report.Unchanged)
}
