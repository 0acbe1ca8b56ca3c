package main

import (
	"context"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/cli/deploy"
)

func (c *cli) deploy() *cobra.Command {
	var format string
	var options api.Import
	command := c.online("deploy FILE|DIR...", "Save and publish definitions and packages, callees first",
		func(ctx context.Context, server *client.Client, paths []string) error {
			var files []deploy.File
			for file, err := range c.collect(paths) {
				if err != nil {
					return err
				}
				files = append(files, file)
			}
			deploy.Link(files, options)
			results := api.Page[deploy.Result]{Items: []deploy.Result{}}
			err := deploy.Run(ctx, server, files, format, func(result deploy.Result) {
				results.Items = append(results.Items, result)
				if !c.json {
					c.printDeployed(result)
				}
			})
			if err != nil {
				return err
			}
			return show(c, results, func(api.Page[deploy.Result]) {})
		})
	command.Flags().StringVar(&format, "format", "", whichFormat)
	importFlags(command, &options)
	command.Long = command.Short + `.

A folder stands for the .json, .yaml, .yml, .bpmn, .dmn and .xml files under it. One
named package.json or package.yaml is a package. A definition without an id
takes its file's name, and a package its folder's.

Every file is checked before anything is saved. Running it again changes nothing.`
	command.Example = "  flowledger deploy leave.yaml\n  flowledger deploy examples/onboarding"
	return command
}

func (c *cli) printDeployed(result deploy.Result) {
	if result.Decision != "" {
		if len(result.Problems) == 0 {
			c.say("decision table %s: %s", result.Decision, pick(result.Changed, "saved", "unchanged"))
		}
		printProblems(c.out, result.File, result.Problems)
		return
	}
	if result.Version == nil {
		c.say("package %s: %s", result.Package, pick(result.Changed, "saved", "unchanged"))
		printProblems(c.out, result.File, result.Problems)
		return
	}
	c.say("%s version %d: %s", result.DefinitionID, result.Version.Version, pick(result.Changed, "published", "unchanged"))
	printProblems(c.out, result.File, result.Problems)
	c.printAffected(result.Affected)
}

// collect reads files, and those of folders. It goes on past one that it cannot read.
func (c *cli) collect(paths []string) iter.Seq2[deploy.File, error] {
	return func(yield func(deploy.File, error) bool) {
		for _, path := range paths {
			found, err := filesAt(path)
			if err != nil && !yield(deploy.File{Path: path}, err) {
				return
			}
			for _, path := range found {
				source, err := c.readDefinition(path)
				if !yield(deploy.File{Path: path, Source: source}, err) {
					return
				}
			}
		}
	}
}

func filesAt(path string) ([]string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return deploy.Find(os.DirFS(path), path)
	}
	return []string{path}, nil
}
