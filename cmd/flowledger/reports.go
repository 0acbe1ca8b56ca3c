package main

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) exportInstances() *cobra.Command {
	var query api.ExportQuery
	var path string
	command := c.online("export", "Write instances as CSV or XLSX",
		func(ctx context.Context, server *client.Client, _ []string) error {
			if query.Format == "" && strings.EqualFold(filepath.Ext(path), ".xlsx") {
				query.Format = api.ExportXLSX
			}
			write := func(to io.Writer) error { return server.ExportInstances(ctx, query, to) }
			_, onScreen := terminalOf(c.out)
			switch {
			case path != "":
				defer c.progress().waiting("Exporting")()
				return replaceFile(path, write)
			case onScreen && query.Format == api.ExportXLSX:
				return usagef("a workbook cannot be shown here; name a file with --output")
			case onScreen:
				return write(screen{c.out})
			}
			return write(c.out)
		})
	flags := command.Flags()
	textFlag(flags, &query.Format, "format", "the `FORMAT`: csv, or xlsx, which a file of that ending implies")
	flags.StringVar(&path, "output", "", "write to this `FILE`, not to standard output")
	flags.StringVar(&query.DefinitionID, "definition", "",
		"only those of the definition with this `ID`, with a column for each field")
	instanceFlags(flags, &query.InstanceQuery)
	searchFlags(flags, &query.Search, &query.Starter)
	sortFlag(flags, &query.Search, "startedAt")
	c.remote.addActingFlags(flags)
	return command
}

var stepTimeColumns = columns[api.ReportStep]{"STEP OPEN FINISHED OVERDUE MEDIAN P90", func(s api.ReportStep) []string {
	took := func(seconds float64) string {
		return when(s.Finished > 0, time.Duration(seconds*float64(time.Second)).Round(time.Second).String())
	}
	return []string{
		s.Name, strconv.Itoa(s.Open), strconv.Itoa(s.Finished), strconv.Itoa(s.Overdue), took(s.MedianSeconds),
		took(s.P90Seconds),
	}
}}

func (c *cli) report() *cobra.Command {
	var query api.ReportQuery
	command := c.online("report DEFINITION", "Count and sum a definition's instances, and say how long its steps take",
		func(ctx context.Context, server *client.Client, args []string) error {
			report, err := server.Report(ctx, args[0], query)
			if err != nil {
				return err
			}
			return show(c, report, func(report api.Report) { c.printReport(report, query.Sum != "") })
		})
	flags := command.Flags()
	flags.StringVar(&query.By, "by", "", "group by this `KEY`: status, starter, department, month or var.NAME")
	flags.StringVar(&query.Sum, "sum", "", "add up the number `FIELD` of this name")
	instanceFlags(flags, &query.InstanceQuery)
	searchFlags(flags, &query.Search, &query.Starter)
	c.remote.addActingFlags(flags)
	command.Example = `  flowledger report expense --by month --sum amount --from 2030-01-01 --status completed`
	return command
}

func (c *cli) printReport(report api.Report, summed bool) {
	rows := [][]string{{"GROUP", "COUNT", when(summed, "SUM")}}
	for _, group := range report.Groups {
		key := cmp.Or(when(group.Key == nil, "(none)"), values.Text(group.Key))
		rows = append(rows, []string{key, strconv.Itoa(group.Count), when(summed, group.Sum.String())})
	}
	c.table(append(rows, []string{"All", strconv.Itoa(report.Count), when(summed, report.Sum.String())})...)
	if len(report.Steps) > 0 {
		c.say("")
		stepTimeColumns.print(c, report.Steps)
	}
}
