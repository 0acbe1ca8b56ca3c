package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flowledger/flowledger/client"
)

type (
	offlineAction func(ctx context.Context, args []string) error
	onlineAction  func(ctx context.Context, server *client.Client, args []string) error
)

// offline makes a command that needs no server. Its usage line says which
// arguments it takes: NAME, [OPTIONAL] or MANY...
func (c *cli) offline(use, short string, action offlineAction) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: argumentsOf(use),
		RunE: func(command *cobra.Command, args []string) error {
			c.running = true
			return action(command.Context(), args)
		},
	}
}

// online makes a command that calls a server.
func (c *cli) online(use, short string, action onlineAction) *cobra.Command {
	command := c.offline(use, short, func(ctx context.Context, args []string) error {
		server, err := c.remote.connect()
		if err != nil {
			return err
		}
		return action(ctx, server, args)
	})
	c.remote.addFlags(command.Flags())
	return command
}

// commandGroup groups commands under one name. Alone, that name does what the first does.
func commandGroup(name, short string, first func() *cobra.Command, others ...*cobra.Command) *cobra.Command {
	parent := first()
	parent.Use, parent.Short, parent.Args, parent.Aliases = name, short, noSuchCommand, nil
	parent.AddCommand(first())
	parent.AddCommand(others...)
	return parent
}

func noSuchCommand(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	return fmt.Errorf("%q is not a command of %q, which has: %s", args[0], command.CommandPath(), subcommands(command))
}

func subcommands(command *cobra.Command) string {
	var names []string
	for _, sub := range command.Commands() {
		names = append(names, sub.Name())
	}
	return strings.Join(names, ", ")
}

func argumentsOf(use string) cobra.PositionalArgs {
	names := strings.Fields(use)[1:]
	required := len(names) - strings.Count(use, "[")
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < required:
			return fmt.Errorf("%s is missing", strings.TrimSuffix(names[len(args)], "..."))
		case len(args) > len(names) && !strings.Contains(use, "..."):
			return fmt.Errorf("%q is one argument too many for %q", args[len(names)], use)
		}
		return nil
	}
}

const variableAnnotation = "variable"

// alsoVariables lets each of these flags be given as FLOWLEDGER_ and its name.
func alsoVariables(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flag, variable := flags.Lookup(name), "FLOWLEDGER_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		flag.Annotations = map[string][]string{variableAnnotation: {variable}}
		flag.Usage += " [$" + variable + "]"
	}
}

// readVariables fills the flags that were not given. It runs after parsing, so that --help shows no secret.
func readVariables(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		for _, variable := range flag.Annotations[variableAnnotation] {
			if value := os.Getenv(variable); value != "" && !flag.Changed {
				if wrong := flag.Value.Set(value); wrong != nil {
					err = fmt.Errorf("%s is not a valid --%s: %w", variable, flag.Name, wrong)
				}
			}
		}
	})
	return err
}
