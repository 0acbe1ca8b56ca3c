package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

// searchFlags are those of every list of instances or work items.
func searchFlags(flags *pflag.FlagSet, search *api.Search, starter *string) {
	flags.StringVar(&search.Words, "search", "", "only those whose request holds each of these `WORDS`")
	flags.Func("where",
		"only those whose field meets a `CONDITION`: NAME=VALUE, NAME>=VALUE or NAME<=VALUE; may be repeated",
		func(condition string) error {
			name, value, found := strings.Cut(condition, "=")
			if !found || name == "" {
				return errors.New("write NAME=VALUE, or in quotes NAME>=VALUE or NAME<=VALUE")
			}
			switch last := len(name) - 1; name[last] {
			case '>':
				search.Fields = search.Fields.AtLeast(name[:last], value)
			case '<':
				search.Fields = search.Fields.AtMost(name[:last], value)
			default:
				search.Fields = search.Fields.Is(name, value)
			}
			return nil
		})
	flags.StringVar(&search.From, "from", "", "only those started at or after this `DATE` or time")
	flags.StringVar(&search.To, "to", "", "only those started before this `DATE` or time")
	flags.StringVar(&search.TimeZone, "time-zone", "", "the IANA `ZONE` of dates and months (default UTC)")
	flags.StringVar(starter, "starter", "", "only those started by this `USER`")
	flags.StringVar(&search.Department, "department", "",
		"only those started from the department with this `ID`, or below it")
}

func sortFlag(flags *pflag.FlagSet, search *api.Search, times string) {
	flags.StringVar(&search.Sort, "sort", "", "the `ORDER`: "+times+" or var.NAME, with - in front for descending")
}

// listFlags are searchFlags for a list that is paged.
func listFlags(flags *pflag.FlagSet, search *api.Search, starter *string, times string) {
	searchFlags(flags, search, starter)
	sortFlag(flags, search, times)
	flags.BoolVar(&search.Total, "total", false, "also count all that match")
}

const itemTimes = "createdAt, dueAt"

// instanceFlags are the filters that only instances have.
func instanceFlags(flags *pflag.FlagSet, query *api.InstanceQuery) {
	flags.StringVar(&query.VersionID, "version-id", "", "only those of the version with this `ID`")
	textFlag(flags, &query.Status, "status",
		"only those with this `STATUS`: pending, running, suspended, faulted, completed, rejected or cancelled")
	flags.StringVar(&query.BusinessKey, "key", "", "only those with this business `KEY`")
	flags.StringVar(&query.ParentID, "parent", "", "only the children of the instance with this `ID`")
	flags.StringVar(&query.RootID, "root", "", "only those under the instance with this `ID`")
	flags.StringVar(&query.Assignee, "assignee", "", "only those that wait for this `USER` by name")
	flags.BoolVar(&query.Top, "top", false, "leave out children")
	flags.BoolVar(&query.Undoing, "undoing", false, "only those that have work left to undo")
}

func summaryOf(summary []api.SummaryField) string {
	parts := make([]string, len(summary))
	for i, field := range summary {
		parts[i] = fmt.Sprintf("%s: %.40s", field.Label, values.Text(field.Value))
	}
	return commas(parts)
}

func waitingOf(waiting []api.Waiting) string {
	tasks := make([]string, len(waiting))
	for i, task := range waiting {
		people := api.People{UserIDs: task.UserIDs, GroupIDs: task.GroupIDs, DepartmentIDs: task.DepartmentIDs}
		tasks[i] = task.Name + " (" + peopleOf(api.WorkItem{Candidates: people}) + ")"
	}
	return commas(tasks)
}
