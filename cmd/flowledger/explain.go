package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"syscall"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/deploy"
	"github.com/flowledger/flowledger/model"
)

// explain says why a command failed, and what would mend it.
func (c *cli) explain(err error) {
	refusal, refused := errors.AsType[*api.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		c.note("flowledger: interrupted")
	case refused && c.json:
		whole := *refusal
		whole.Detail = err.Error()
		fmt.Fprintln(c.err, compactJSON(whole))
	case errors.Is(err, api.Unauthenticated) && c.remote.config().Token == "":
		c.note("flowledger: there is no token to call %s with", c.remote.config().Server)
		c.note("Give --token or FLOWLEDGER_TOKEN; for a local server, --data with its folder will do.")
	case refused && errors.Is(err, syscall.ECONNREFUSED):
		c.note("flowledger: %v", err)
		c.note("Start a server with 'flowledger serve', or name one with --server.")
	case refused && refusal.Code == api.InvalidInput && len(refusal.Errors) > 1:
		c.note("flowledger: %s (%s)", count(len(refusal.Errors), "fault"), string(refusal.Code))
		for _, fault := range refusal.Errors {
			c.note("  %s", describeFault(fault))
		}
	case refused:
		c.note("flowledger: %v (%s)", err, string(refusal.Code))
		file := ""
		if about, ok := errors.AsType[*deploy.FileError](err); ok {
			file = about.Path
		}
		printProblems(c.err, file, refusal.Problems)
		for _, need := range refusal.Needs {
			c.note("  %s", flagFor(need))
		}
	default:
		c.note("flowledger: %v", err)
	}
}

// printProblems writes FILE:LINE: message, which editors can jump to.
func printProblems(to io.Writer, file string, problems []model.Problem) {
	for _, problem := range problems {
		place := file + when(problem.Line > 0, ":"+strconv.Itoa(problem.Line)) + ": "
		if file == "" {
			place = "  " + when(problem.Line > 0, "line "+strconv.Itoa(problem.Line)+": ")
		}
		fmt.Fprintln(to, escapeControls(fmt.Sprintf("%s%s: %s [%s]", place, problem.Severity, problem.Message, problem.Code)))
	}
}

// flagFor says how to answer a need on the command line.
func flagFor(need api.Need) string {
	bounds := when(len(need.Options) > 0, ", from: "+commas(need.Options)) +
		when(need.Min != "", ", at least "+need.Min) + when(need.Max != "", ", at most "+need.Max)
	switch need.Kind {
	case api.NeedRoute:
		return "give --route LINE" + bounds
	case api.NeedExecutors:
		return "give --executors " + need.Node + "=USER,..." + bounds
	case api.NeedDeadline:
		return "give --deadline " + need.Node + "=DURATION" + bounds
	default:
		return "give --count " + need.Node + "=N" + bounds
	}
}
