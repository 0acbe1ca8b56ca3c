package main

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

const whichVersion = "the `VERSION`: a number, latest (default), published, latestOrPublished or draft"

var versionColumns = columns[api.Version]{"ID VERSION STATE NAME FORMAT SAVED", func(v api.Version) []string {
	return []string{v.DefinitionID, strconv.Itoa(v.Version), stateOf(v), v.Name, v.Format, localTime(v.CreatedAt)}
}}

func stateOf(v api.Version) string {
	state := cmp.Or(when(v.IsPublished, "published"), when(v.IsDraft, "draft"), "retracted")
	return state + when(v.IsSuspended, ", suspended")
}

func (c *cli) definitions() *cobra.Command {
	command := commandGroup("definitions", "List, save, publish and delete definitions", c.listDefinitions,
		c.showDefinition(), c.listVersions(), c.saveDefinition(), c.revertDefinition(), c.deleteDefinition(),
		c.definitionCommand("publish ID", "Publish the latest version", (*client.Client).Publish),
		c.retractDefinition(),
		c.definitionCommand("suspend ID", "Refuse new starts", (*client.Client).SuspendDefinition),
		c.definitionCommand("activate ID", "Allow starts again", (*client.Client).ActivateDefinition),
		c.definitionSource(), c.definitionDiagram(), c.definitionBPMN(),
		c.diffDefinition(), c.listConsumers(), c.listActivities(),
		c.listStartable(), c.definitionAccess(), c.definitionRetention())
	command.Example = `  flowledger definitions
  flowledger definitions save leave.yaml
  flowledger definitions diff leave
  flowledger definitions publish leave`
	return command
}

func (c *cli) listDefinitions() *cobra.Command {
	var query api.DefinitionQuery
	command := listCommand(c, "list", "List the definitions", versionColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Version], error) {
			query.Paging = paging
			return server.Definitions(ctx, query)
		})
	textFlag(command.Flags(), &query.Version, "version", "which `VERSION` of each: latest (default) or published")
	command.Flags().StringVar(&query.Search, "search", "", "only those whose id or name holds this `TEXT`")
	return command
}

func (c *cli) listVersions() *cobra.Command {
	return listCommand(c, "versions ID", "List a definition's versions, newest first", versionColumns,
		func(ctx context.Context, server *client.Client, args []string, paging api.Paging) (api.Page[api.Version], error) {
			return server.Versions(ctx, args[0], paging)
		})
}

func (c *cli) listStartable() *cobra.Command {
	command := listCommand(c, "startable", "List what the caller may start", versionColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Version], error) {
			return server.Startable(ctx, paging)
		})
	c.remote.addActingFlags(command.Flags())
	return command
}

func (c *cli) listActivities() *cobra.Command {
	cols := columns[api.Activity]{"ID VERSION NAME INPUTS OUTPUTS", func(a api.Activity) []string {
		return []string{a.DefinitionID, strconv.Itoa(a.Version), a.Name, describeFields(a.Inputs), describeFields(a.Outputs)}
	}}
	return listCommand(c, "activities", "List the definitions that others may call", cols,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Activity], error) {
			return server.Activities(ctx, paging)
		})
}

func (c *cli) showDefinition() *cobra.Command {
	var which api.Selector
	command := c.online("show ID", "Show one version",
		func(ctx context.Context, server *client.Client, args []string) error {
			version, err := server.Definition(ctx, args[0], which)
			if err != nil {
				return err
			}
			return show(c, version, c.printDefinition)
		})
	command.Aliases = []string{"get"}
	textFlag(command.Flags(), &which, "version", whichVersion)
	return command
}

func (c *cli) printDefinition(v api.Version) {
	var nodes []string
	for node := range v.Model.AllNodes() {
		nodes = append(nodes, node.ID)
	}
	c.facts("Definition", v.DefinitionID, "Name", v.Name, "Version", strconv.Itoa(v.Version)+", "+stateOf(v),
		"Version id", v.VersionID,
		"Saved", localTime(v.CreatedAt)+", from "+v.Format, "Inputs", describeFields(v.Model.Inputs), "Outputs",
		describeFields(v.Model.Outputs),
		"Nodes", commas(nodes))
	printProblems(c.out, "", v.Problems)
}

func (c *cli) definitionCommand(
	use, short string, call func(*client.Client, context.Context, string) (api.Version, error),
) *cobra.Command {
	return c.online(use, short, func(ctx context.Context, server *client.Client, args []string) error {
		version, err := call(server, ctx, args[0])
		if err != nil {
			return err
		}
		return show(c, version, c.printVersion)
	})
}

func (c *cli) printVersion(v api.Version) {
	c.say("%s version %d: %s", v.DefinitionID, v.Version, stateOf(v))
	printProblems(c.out, "", v.Problems)
	c.printAffected(v.Affected)
}

func (c *cli) printAffected(consumers []api.Affected) {
	for _, consumer := range consumers {
		result := cmp.Or(when(len(consumer.Problems) > 0, "left alone"),
			when(consumer.IsPublished, "re-pinned and published"), "re-pinned in a draft")
		c.say("  its consumer %s version %d: %s", consumer.DefinitionID, consumer.Version, result)
		printProblems(c.out, "", consumer.Problems)
	}
}

func (c *cli) saveDefinition() *cobra.Command {
	var draft api.SaveDraft
	command := c.online("save FILE", "Save a file as a draft",
		func(ctx context.Context, server *client.Client, args []string) (err error) {
			draft.Source, err = c.readDefinition(args[0])
			if err != nil {
				return err
			}
			saved, err := server.SaveDraft(ctx, draft)
			if err != nil {
				return err
			}
			return show(c, api.Page[api.Version]{Items: saved}, func(saved api.Page[api.Version]) {
				for _, version := range saved.Items {
					c.printVersion(version)
				}
			})
		})
	command.Flags().StringVar(&draft.DefinitionID, "id", "", "save it under this `ID` instead of the file's own")
	command.Flags().StringVar(&draft.Format, "format", "", whichFormat)
	command.Flags().BoolVar(&draft.Publish, "publish", false, "also publish it; if it is invalid, save nothing")
	return command
}

func (c *cli) revertDefinition() *cobra.Command {
	return c.online("revert ID VERSION", "Add a copy of a version as the latest, unpublished",
		func(ctx context.Context, server *client.Client, args []string) error {
			version, err := parseVersion(args[1])
			if err != nil {
				return err
			}
			reverted, err := server.Revert(ctx, args[0], version)
			if err != nil {
				return err
			}
			return show(c, reverted, c.printVersion)
		})
}

func (c *cli) retractDefinition() *cobra.Command {
	var yes bool
	command := c.online("retract ID", "Take the published version offline; running instances go on",
		func(ctx context.Context, server *client.Client, args []string) error {
			return c.despite(ctx, lateCallersWarning(ctx, server, args[0]), yes, func() error {
				version, err := server.Retract(ctx, args[0])
				if err != nil {
					return err
				}
				return show(c, version, c.printVersion)
			})
		})
	yesFlag(command, &yes)
	return command
}

// deleteWarning is empty for a version other than the published one, which no late-bound call reaches.
func deleteWarning(ctx context.Context, server *client.Client, target api.DeleteDefinition) string {
	if target.Version != 0 {
		version, err := server.Definition(ctx, target.DefinitionID, api.Selector(strconv.Itoa(target.Version)))
		if err != nil {
			return failedLookUp(target.DefinitionID, err)
		}
		if !version.IsPublished {
			return ""
		}
	}
	return lateCallersWarning(ctx, server, target.DefinitionID)
}

func (c *cli) deleteDefinition() *cobra.Command {
	var target api.DeleteDefinition
	var yes bool
	command := c.online("delete ID", "Delete a definition or one version, with its instances; the history stays",
		func(ctx context.Context, server *client.Client, args []string) error {
			target.DefinitionID = args[0]
			return c.despite(ctx, deleteWarning(ctx, server, target), yes || target.Force, func() error {
				if err := server.DeleteDefinition(ctx, target); err != nil {
					return err
				}
				return c.confirm("%s%s: deleted", args[0], when(target.Version > 0, " version "+strconv.Itoa(target.Version)))
			})
		})
	yesFlag(command, &yes)
	command.Flags().Func("version", "delete only the version with this `NUMBER`", func(text string) (err error) {
		target.Version, err = parseVersion(text)
		return err
	})
	command.Flags().BoolVar(&target.Force, "force", false, "delete it even if a published definition calls it")
	return command
}

func (c *cli) definitionSource() *cobra.Command {
	var which api.Selector
	command := c.online("source ID", "Print a version's file as it was uploaded",
		func(ctx context.Context, server *client.Client, args []string) error {
			file, err := server.Source(ctx, args[0], which)
			if err != nil {
				return err
			}
			return c.printFile(file.Source)
		})
	textFlag(command.Flags(), &which, "version", whichVersion)
	return command
}

func (c *cli) definitionDiagram() *cobra.Command {
	var which api.Selector
	command := c.online("diagram ID", "Draw a version as SVG",
		func(ctx context.Context, server *client.Client, args []string) error {
			svg, err := server.Diagram(ctx, args[0], which)
			if err != nil {
				return err
			}
			return c.printFile(svg)
		})
	textFlag(command.Flags(), &which, "version", whichVersion)
	return command
}

func (c *cli) diffDefinition() *cobra.Command {
	var from, to api.Selector
	cols := columns[api.Change]{"CHANGE PART KEY WAS NOW", func(change api.Change) []string {
		return []string{change.Kind, strings.TrimSpace(change.Part + " " + change.ID), change.Key, change.Was, change.Now}
	}}
	command := c.online("diff ID", "Compare two versions",
		func(ctx context.Context, server *client.Client, args []string) error {
			diff, err := server.Diff(ctx, args[0], from, to)
			if err != nil {
				return err
			}
			return show(c, diff, func(diff api.Diff) {
				c.say("From version %d to %d: %s.", diff.From, diff.To, count(len(diff.Changes), "change"))
				if len(diff.Changes) > 0 {
					cols.print(c, diff.Changes)
				}
			})
		})
	textFlag(command.Flags(), &from, "from", "the older `VERSION` (default the one before --to)")
	textFlag(command.Flags(), &to, "to", "the newer `VERSION` (default the latest)")
	return command
}
