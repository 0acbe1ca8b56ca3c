package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/model"
)

var instanceColumns = columns[api.Instance]{
	"ID DEFINITION VERSION STATUS NAME STARTER KEY STARTED SUMMARY", func(i api.Instance) []string {
		return []string{
			i.ID, i.DefinitionID, strconv.Itoa(i.Version), string(i.Status), i.Name, i.Starter, i.BusinessKey,
			localTimeOf(i.StartedAt), summaryOf(i.Summary),
		}
	},
}

func (c *cli) instances() *cobra.Command {
	command := commandGroup("instances", "List, start, inspect and manage instances", c.listInstances,
		c.showInstance(), c.startInstance(), c.startPending(), c.cancelInstance(), c.setVariables(), c.unsetVariables(),
		c.migrate(), c.moveInstance(),
		c.instanceCommand("suspend ID", "Hide an instance's items and hold its timers and jobs",
			(*client.Client).SuspendInstance),
		c.instanceCommand("resume ID", "Undo a suspension", (*client.Client).ResumeInstance),
		c.instanceCommand("retry ID", "Try again each step that has an incident", (*client.Client).RetryInstance),
		c.instanceCommand("skip-undo ID", "Give up the undo that has an incident", (*client.Client).SkipUndo),
		c.instanceCommand("remind ID", "Nudge those whom an instance waits for", (*client.Client).RemindInstance),
		c.deleteInstance(), c.exportInstances(), c.listTrail(), c.previewStart(), c.showRoute(), c.addComment(),
		c.listComments(),
		c.instanceDiagram())
	command.Example = `  flowledger instances --status faulted
  flowledger instances --definition expense --search taxi --where 'amount>=100' --sort -var.amount --total
  flowledger instances export --definition expense --from 2030-01-01 --output claims.xlsx
  flowledger instances start leave --user lin --key L-1 --var days=3
  flowledger instances show ID --revision 2`
	return command
}

func (c *cli) listInstances() *cobra.Command {
	var query api.InstanceQuery
	command := listCommand(c, "list", "List instances, newest first", instanceColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Instance], error) {
			query.Paging = paging
			return server.Instances(ctx, query)
		})
	flags := command.Flags()
	flags.StringVar(&query.DefinitionID, "definition", "", "only those of the definition with this `ID`")
	instanceFlags(flags, &query)
	listFlags(flags, &query.Search, &query.Starter, "startedAt")
	c.remote.addActingFlags(flags)
	return command
}

func (c *cli) showInstance() *cobra.Command {
	var moment api.Moment
	command := c.online("show ID", "Show an instance as it is, or was",
		func(ctx context.Context, server *client.Client, args []string) error {
			instance, err := server.InstanceAt(ctx, args[0], moment)
			if err != nil {
				return err
			}
			return show(c, instance, c.printInstance)
		})
	command.Aliases = []string{"get"}
	momentFlags(command, &moment)
	c.remote.addActingFlags(command.Flags())
	return command
}

func (c *cli) instanceDiagram() *cobra.Command {
	var moment api.Moment
	command := c.online("diagram ID", "Draw an instance as SVG, with its path marked",
		func(ctx context.Context, server *client.Client, args []string) error {
			svg, err := server.InstanceDiagram(ctx, args[0], moment)
			if err != nil {
				return err
			}
			return c.printFile(svg)
		})
	momentFlags(command, &moment)
	return command
}

func momentFlags(command *cobra.Command, into *api.Moment) {
	timeFlag(command.Flags(), &into.At, "at", "as it was at this `TIME`")
	command.Flags().Func("revision", "as it was after the event with this `NUMBER`", func(text string) error {
		revision, err := strconv.Atoi(text)
		into.Revision = &revision
		return err
	})
	command.MarkFlagsMutuallyExclusive("at", "revision")
}

func (c *cli) printInstance(i api.Instance) {
	c.facts("Instance", i.ID, "Name", i.Name, "Definition", fmt.Sprintf("%s version %d", i.DefinitionID, i.Version),
		"Status", string(i.Status), "Starter", i.Starter, "Business key", i.BusinessKey, "Parent", i.ParentID,
		"Started", localTimeOf(i.StartedAt), "Ended", localTimeOf(i.EndedAt), "Waits at", commas(i.Active),
		"Undoing", commas(i.Undoing),
		"Waits for", when(len(i.WorkItems) == 0, waitingOf(i.WaitingFor)),
		"Variables", when(len(i.Variables) > 0, compactJSON(i.Variables)), "Outputs",
		when(len(i.Outputs) > 0, compactJSON(i.Outputs)))
	for _, incident := range i.Incidents {
		c.say("Incident at %s: %s", incident.Node, incident.Message)
	}
	if len(i.WorkItems) > 0 {
		c.say("")
		openItemColumns.print(c, i.WorkItems)
	}
}

// changeCommand makes a command that starts or changes an instance, and shows that afterwards.
func (c *cli) changeCommand(
	use, short string, call func(context.Context, *client.Client, []string) (api.Instance, error),
) *cobra.Command {
	var key string
	command := c.online(use, short, func(ctx context.Context, server *client.Client, args []string) error {
		instance, err := call(api.WithIdempotencyKey(ctx, key), server, args)
		if err != nil {
			return err
		}
		return show(c, instance, c.printInstance)
	})
	command.Flags().StringVar(&key, "idempotency-key", "",
		"make a repeat with the same `KEY` succeed without doing anything")
	c.remote.addActingFlags(command.Flags())
	return command
}

func (c *cli) instanceCommand(
	use, short string, call func(*client.Client, context.Context, string) (api.Instance, error),
) *cobra.Command {
	return c.changeCommand(use, short,
		func(ctx context.Context, server *client.Client, args []string) (api.Instance, error) {
			return call(server, ctx, args[0])
		})
}

func (c *cli) startInstance() *cobra.Command {
	var start api.StartInstance
	var pending bool
	files := localFiles{}
	command := c.changeCommand("start DEFINITION", "Start the published version of a definition",
		func(ctx context.Context, server *client.Client, args []string) (api.Instance, error) {
			start.DefinitionID = args[0]
			if pending {
				start.Start = new(false)
			}
			if err := c.attach(ctx, server, files, start.Variables); err != nil {
				return api.Instance{}, err
			}
			return server.StartInstance(ctx, start)
		})
	flags := command.Flags()
	flags.StringVar(&start.ID, "id", "", "give the instance this `ID`")
	flags.StringVar(&start.Name, "name", "", "give the instance this `NAME` (default the definition's)")
	flags.StringVar(&start.BusinessKey, "key", "", "give the instance this business `KEY`")
	flags.BoolVar(&pending, "pending", false, "only create it; 'instances start-pending' starts it")
	flags.StringArrayVar(&start.At, "at", nil, "begin at this `NODE` in place of the start; it can be given again")
	variableFlags(flags, &start.Variables)
	fileFlag(flags, files)
	choiceFlags(flags, &start.Choices)
	command.Example = `  flowledger instances start leave --user lin --var days=3 --var reason="a wedding"`
	return command
}

func (c *cli) startPending() *cobra.Command {
	var choices api.Choices
	command := c.changeCommand("start-pending ID", "Start an instance that was only created",
		func(ctx context.Context, server *client.Client, args []string) (api.Instance, error) {
			return server.StartPending(ctx, args[0], choices)
		})
	choiceFlags(command.Flags(), &choices)
	return command
}

func (c *cli) cancelInstance() *cobra.Command {
	var comment string
	command := c.changeCommand("cancel ID", "Cancel or withdraw an instance, with its items, jobs, timers and children",
		func(ctx context.Context, server *client.Client, args []string) (api.Instance, error) {
			return server.CancelInstance(ctx, args[0], comment)
		})
	commentFlag(command, &comment)
	return command
}

func commentFlag(command *cobra.Command, into *string) {
	command.Flags().StringVarP(into, "comment", "m", "", "record this `TEXT` with it")
}

func (c *cli) setVariables() *cobra.Command {
	var variables model.Variables
	command := c.online("set ID", "Replace some of an instance's variables",
		func(ctx context.Context, server *client.Client, args []string) error {
			all, err := server.SetVariables(ctx, args[0], variables)
			if err != nil {
				return err
			}
			return show(c, all, func(all model.Variables) { c.say("%s", compactJSON(all)) })
		})
	variableFlags(command.Flags(), &variables)
	command.MarkFlagsOneRequired("var", "vars")
	command.Example = "  flowledger instances set ID --var amount=120\n  flowledger instances retry ID"
	return command
}

func (c *cli) unsetVariables() *cobra.Command {
	return c.online("unset ID NAME...", "Remove some of an instance's variables",
		func(ctx context.Context, server *client.Client, args []string) error {
			left, err := server.RemoveVariables(ctx, args[0], args[1:])
			if err != nil {
				return err
			}
			return show(c, left, func(left model.Variables) { c.say("%s", compactJSON(left)) })
		})
}

func (c *cli) deleteInstance() *cobra.Command {
	return c.online("delete ID", "Delete an instance and its children; the history stays",
		func(ctx context.Context, server *client.Client, args []string) error {
			if err := server.DeleteInstance(ctx, args[0]); err != nil {
				return err
			}
			return c.confirm("%s: deleted", args[0])
		})
}

func (c *cli) listTrail() *cobra.Command {
	cols := columns[api.Visit]{"NODE NAME ENTERED LEFT OUTCOME BY", func(visit api.Visit) []string {
		var people []string
		for _, item := range visit.WorkItems {
			if item.By != "" {
				people = append(people, item.By+when(item.Comment != "", ` ("`+item.Comment+`")`)+
					when(len(item.Changes) > 0, " changed "+describeChanges(item.Changes)))
			}
		}
		return []string{
			visit.Node, visit.Name, localTime(visit.EnteredAt), localTimeOf(visit.LeftAt),
			cmp.Or(when(visit.UndoneAt != nil, "undone"), string(visit.Outcome)), commas(people),
		}
	}}
	return listCommand(c, "trail ID", "List each visit to a node", cols,
		func(ctx context.Context, server *client.Client, args []string, paging api.Paging) (api.Page[api.Visit], error) {
			return server.Trail(ctx, args[0], paging)
		})
}
