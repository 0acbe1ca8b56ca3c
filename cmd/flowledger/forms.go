package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var stepColumns = columns[api.Step]{"NODE TASK MODE FOR", func(step api.Step) []string {
	people := slices.Clone(step.UserIDs)
	for _, group := range step.GroupIDs {
		people = append(people, "group "+group)
	}
	for _, department := range step.DepartmentIDs {
		people = append(people, "department "+department)
	}
	return []string{step.Node, step.Name, string(step.Mode), cmp.Or(commas(people), "?")}
}}

func (c *cli) printRoute(route api.Route) {
	if len(route.Steps) > 0 {
		stepColumns.print(c, route.Steps)
	} else if route.Complete {
		c.say("Nobody else would be asked.")
	}
	if !route.Complete {
		c.say("The route depends on something that is not known yet.")
	}
}

// showPreview fails the command if what was tried out would be refused.
func (c *cli) showPreview(preview api.Preview) error {
	err := show(c, preview, func(preview api.Preview) {
		c.facts("Variables", when(len(preview.Variables) > 0, compactJSON(preview.Variables)))
		for _, fault := range preview.Errors {
			c.say("Fault: %s", describeFault(fault))
		}
		for _, need := range preview.Needs {
			c.say("Choice: %s", flagFor(need))
		}
		c.printRoute(preview.Route)
	})
	if err == nil && len(preview.Errors) > 0 {
		return errReported
	}
	return err
}

func describeFault(fault api.FieldError) string {
	return when(fault.Field != "", fault.Field+": ") + fault.Message + " [" + string(fault.Code) + "]"
}

func (c *cli) previewStart() *cobra.Command {
	var start api.PreviewStart
	command := c.online("preview DEFINITION", "Check a start without making it, and show who would be asked",
		func(ctx context.Context, server *client.Client, args []string) error {
			start.DefinitionID = args[0]
			preview, err := server.PreviewStart(ctx, start)
			if err != nil {
				return err
			}
			return c.showPreview(preview)
		})
	flags := command.Flags()
	flags.IntVar(&start.Version, "version", 0, "try the version with this `NUMBER`, even a draft; for designers")
	flags.StringVar(&start.Starter, "starter", "", "try it as this `USER`; for designers")
	variableFlags(flags, &start.Variables)
	choiceFlags(flags, &start.Choices)
	c.remote.addActingFlags(flags)
	command.Example = "  flowledger instances preview leave --user lin --var days=3"
	return command
}

func (c *cli) previewFinish() *cobra.Command {
	var finish api.Finish
	command := c.online("preview ITEM", "Check an approval without giving it, and show who would be asked next",
		func(ctx context.Context, server *client.Client, args []string) error {
			preview, err := server.PreviewFinish(ctx, args[0], finish)
			if err != nil {
				return err
			}
			return c.showPreview(preview)
		})
	variableFlags(command.Flags(), &finish.Variables)
	choiceFlags(command.Flags(), &finish.Choices)
	c.remote.addActingFlags(command.Flags())
	return command
}

func (c *cli) showRoute() *cobra.Command {
	command := c.online("route ID", "Show the tasks of an instance that are still to come",
		func(ctx context.Context, server *client.Client, args []string) error {
			route, err := server.PreviewInstance(ctx, args[0])
			if err != nil {
				return err
			}
			return show(c, route, c.printRoute)
		})
	c.remote.addActingFlags(command.Flags())
	return command
}

func describeChanges(changes []api.FieldChange) string {
	described := make([]string, len(changes))
	for i, change := range changes {
		described[i] = fmt.Sprintf("%s from %.60s to %.60s", change.Field, compactJSON(change.From), compactJSON(change.To))
	}
	return commas(described)
}
