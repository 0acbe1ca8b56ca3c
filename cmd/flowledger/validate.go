package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/deploy"
	"github.com/flowledger/flowledger/model"
)

func (c *cli) validate() *cobra.Command {
	var format string
	var options api.Import
	var summarises bool
	command := c.offline("validate FILE...", "Check definitions without a server",
		func(ctx context.Context, paths []string) error {
			verdicts, err := c.check(ctx, paths, format, options)
			switch {
			case err != nil:
			case summarises:
				err = show(c, deploy.Summarise(verdicts), c.printMove)
			default:
				err = c.printVerdicts(verdicts)
			}
			if err == nil && slices.ContainsFunc(verdicts, func(v deploy.Verdict) bool { return !v.Valid }) {
				return errReported
			}
			return err
		})
	command.Flags().BoolVar(&summarises, "report", false,
		"say what moving would take: files that run, workers to write, and differences, by cause")
	importFlags(command, &options)
	command.Flags().StringVar(&format, "format", "", whichFormat)
	command.Long = command.Short + `, so what they call is not checked.
It prints FILE:LINE: message, and exits 1 if any file has an error. With --json
it prints one {file, valid, problems} a line. A folder stands for its files.`
	command.Example = "  flowledger validate leave.yaml processes/*.bpmn"
	return command
}

func importFlags(command *cobra.Command, options *api.Import) {
	flags := command.Flags()
	flags.BoolVar(&options.ApproveReject, "approve-reject", false,
		"BPMN: give tasks Approve and Reject, not the choices that their gateways read")
	flags.BoolVar(&options.Listeners, "listeners", false, "BPMN: make jobs of listeners")
	flags.StringArrayVar(&options.Map, "map", nil,
		"BPMN: put an expression in place of a bean's method, as `BEAN.METHOD=EXPRESSION`, with $1 for the first argument")
}

// check gives a verdict on every file, also on one that cannot be read.
func (c *cli) check(ctx context.Context, paths []string, format string, options api.Import) ([]deploy.Verdict, error) {
	var files []deploy.File
	var failures []error
	for file, err := range c.collect(paths) {
		files, failures = append(files, file), append(failures, err)
	}
	deploy.Link(files, options)
	verdicts := make([]deploy.Verdict, len(files))
	for i, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		verdicts[i].File = file.Path
		if failures[i] != nil {
			verdicts[i].Problems = []model.Problem{deploy.Unreadable(failures[i])}
		} else {
			verdicts[i].Validation = deploy.Check(file, format)
		}
	}
	return verdicts, nil
}

func (c *cli) printVerdicts(verdicts []deploy.Verdict) error {
	for _, verdict := range verdicts {
		if c.json {
			if err := jsonEncoder(c.out).Encode(verdict); err != nil {
				return err
			}
			continue
		}
		printProblems(c.out, verdict.File, verdict.Problems)
		if verdict.Valid {
			c.say("%s: valid", verdict.File)
		}
	}
	return nil
}

func (c *cli) printMove(report deploy.Report) {
	c.say("%d of %d files run, %d of them without a worker.", report.Run, report.Files, report.RunAlone)
	for _, part := range []struct {
		title  string
		causes []deploy.Cause
	}{
		{"To mend first", report.Refusals}, {"Workers to write", report.Workers}, {"Differences", report.Differences},
	} {
		if len(part.causes) > 0 {
			c.say("")
			c.say("%s, by number of files:", part.title)
		}
		for _, cause := range part.causes {
			c.say("%5d  %s (%s%s)", len(cause.Files), cause.Cause, cause.Files[0], pick(len(cause.Files) > 1, ", …", ""))
		}
	}
}
