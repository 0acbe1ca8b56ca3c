// Command flowledger is the server and its command line.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // Cron triggers name zones, and containers have no zone files.

	redislog "github.com/redis/go-redis/v9/logging"
	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/internal/base/release"
)

// The exit codes.
const (
	exitOK      = 0
	exitRefused = 1
	exitUsage   = 2
)

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

// usageError is a command line that parses but makes no sense.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// cli is one run of the program.
type cli struct {
	in       io.Reader
	out, err io.Writer
	json     bool
	remote   remote
	// running is true once the command line has been understood.
	running bool
}

func main() {
	// The Redis client would print plain lines among ours. Its errors reach the engine anyway.
	redislog.Disable()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit((&cli{in: os.Stdin, out: os.Stdout, err: os.Stderr}).execute(ctx, os.Args[1:]))
}

func (c *cli) execute(ctx context.Context, args []string) int {
	root := c.root()
	root.SetArgs(args)
	root.SetOut(c.out)
	root.SetErr(c.err)
	command, err := root.ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitOK
	case misused || !c.running:
		fmt.Fprintf(c.err, "flowledger: %v\nSee '%s --help'.\n", err, command.CommandPath())
		return exitUsage
	case !errors.Is(err, errReported):
		c.explain(err)
	}
	return exitRefused
}

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "flowledger",
		Short: "An event-sourced workflow and approval engine",
		Long: `Flowledger is an event-sourced workflow and approval engine.

Commands exit 0 on success, 1 if something was refused or a check failed, and 2
on wrong usage.`,
		Example: `  flowledger demo
  flowledger serve --data ./flowledger-data
  flowledger deploy leave.yaml
  flowledger instances start leave --user lin --var days=3
  flowledger inbox --user mia`,
		Version:           release.Version(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return readVariables(command.Flags()) },
	}
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print JSON instead of text for people")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Run a server:", []*cobra.Command{c.serve(), c.demo(), c.ready(), c.health(), c.parked()}},
		{"Design workflows:", []*cobra.Command{
			c.validate(), c.diagram(), c.schema(), c.templates(),
			c.whatIf(), c.deploy(), c.definitions(), c.packages(),
		}},
		{"Everyday work:", []*cobra.Command{
			c.instances(), c.inbox(), c.report(), c.attachments(), c.message(),
			c.users(), c.groups(), c.departments(), c.tokens(),
		}},
		{"Rules of the organisation:", []*cobra.Command{c.delegations(), c.calendars(), c.decisions()}},
		{"Other systems:", []*cobra.Command{c.webhooks(), c.connections(), c.mail(), c.takeover()}},
		{"Privacy:", []*cobra.Command{c.erase(), c.holds()}},
		{"Audit and recovery:", []*cobra.Command{c.history(), c.events(), c.audit(), c.backup(), c.restore(), c.rebuild()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(c.version())
	return root
}
