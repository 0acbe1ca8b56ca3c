package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/cli/takeover"
)

const takeoverHelp = `Take over from Activiti 5, 6 or 7 or from Flowable, on PostgreSQL or MySQL.

It reads their database in one read-only transaction, and brings definitions,
users and running instances to the server. An instance moves whole or not at
all, and keeps its id. Nobody gets mail about old work.

Stop the old engine first. It is safe to stop this and run it again. It exits 1
if anything stays behind, or if the two sides' open tasks differ.`

func (c *cli) takeover() *cobra.Command {
	var options takeover.Options
	var zone, leftFile string
	var replacements map[string]string
	command := c.offline("takeover", "Bring definitions, users and requests from Activiti or Flowable",
		func(ctx context.Context, _ []string) (err error) {
			if options.Address == "" {
				return usagef("name the old engine's database with --from")
			}
			options.Zone, err = time.LoadLocation(zone)
			if err != nil {
				return usagef("--zone %q is not a time zone such as Asia/Shanghai", zone)
			}
			options.Replacements = map[string][]byte{}
			for version, path := range replacements {
				options.Replacements[version], err = os.ReadFile(path)
				if err != nil {
					return err
				}
			}
			return c.runTakeover(ctx, options, leftFile)
		})
	flags := command.Flags()
	flags.StringVar(&options.Address, "from", "", "the old engine's database, as a postgres:// or mysql:// `URL`")
	flags.BoolVar(&options.DryRun, "dry-run", false, "only say what would move; it needs no server")
	flags.BoolVar(&options.History, "history", false, "also bring finished requests, past steps and comments")
	flags.StringVar(&zone, "zone", "Local", "the time `ZONE` in which the old engine ran")
	flags.StringVar(&options.Tenant, "from-tenant", "", "bring what belongs to this `TENANT` of the old engine")
	flags.StringVar(&options.IDPrefix, "id-prefix", "", "put this `TEXT` before the id of every instance")
	flags.StringArrayVar(&options.Drop, "drop-variable", nil,
		"leave the variable with this `NAME` behind where it cannot be read")
	pairFlag(flags, &replacements, "replace", "use a mended file for one version, as `KEY:VERSION=FILE`", asText[string])
	flags.StringVar(&leftFile, "left", "", "list every request that stays behind in this `FILE`, as JSON lines")
	importFlags(command, &options.Import)
	c.remote.addFlags(flags)
	alsoVariables(flags, "from")
	command.Long = takeoverHelp
	command.Example = `  flowledger takeover --from postgres://reader:secret@db/activiti --history --dry-run
  flowledger takeover --from mysql://reader:secret@db/flowable --zone Asia/Shanghai`
	return command
}

func (c *cli) runTakeover(ctx context.Context, options takeover.Options, leftFile string) (err error) {
	server, closeServer, err := c.takeoverTarget(options.DryRun)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, closeServer()) }()
	list := io.Discard
	if leftFile != "" {
		file, err := os.Create(leftFile)
		if err != nil {
			return err
		}
		defer file.Close()
		list = file
	}
	var unwritten error
	options.OnLeft = func(id, cause string) {
		if err := json.NewEncoder(list).Encode(map[string]string{"id": id, "cause": cause}); err != nil {
			unwritten = err
		}
	}
	progress := c.progress()
	options.Progress = progress.report
	report, err := takeover.Run(ctx, server, options)
	progress.clear()
	if err != nil && report.Moved > 0 && !options.DryRun {
		c.note("It stopped after moving %s. Run it again to go on.", count(report.Moved, "request"))
	}
	if err := cmp.Or(err, unwritten); err != nil {
		return err
	}
	if err := show(c, report, c.printTakeover); err != nil || report.IsWhole() {
		return err
	}
	return errReported
}

// takeoverTarget gives a dry run an engine of its own, in memory.
func (c *cli) takeoverTarget(dryRun bool) (server api.Service, closeIt func() error, err error) {
	if !dryRun {
		server, err = c.remote.connect()
		return server, func() error { return nil }, err
	}
	engine, err := flowledger.Open(
		flowledger.Config{Log: "memory:", Views: "memory:", Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, nil, err
	}
	return engine.Admin(""), engine.Close, nil
}

func (c *cli) printTakeover(r takeover.Report) {
	versions := [][]string{{"DEFINITION", "VERSION", "HERE", "RUNNING", "FINISHED", "CANNOT MOVE", "WORKERS"}}
	for _, v := range r.Versions {
		if v.IsLatest || v.Running+v.Finished+v.Left > 0 {
			versions = append(versions, []string{
				v.Key, strconv.Itoa(v.Version), cmp.Or(when(v.Becomes > 0, strconv.Itoa(v.Becomes)), "does not run"),
				strconv.Itoa(v.Running), strconv.Itoa(v.Finished), strconv.Itoa(v.Left), commas(v.Workers),
			})
		}
	}
	c.table(versions...)
	for _, v := range r.Versions {
		if v.Obstacle != "" {
			c.say("")
			c.say("Version %d of %s does not run: %s", v.Version, v.Key, v.Obstacle)
		}
	}
	c.printFindings("CANNOT MOVE, BECAUSE", r.Obstacles)
	c.printFindings("NOTE", r.Notes)
	c.say("")
	verb := cmp.Or(when(r.DryRun, "Would move"), "Moved")
	c.say("%s %s and %s from %s%s; %d cannot move.", verb, count(r.Moved, "request"), count(r.NewUsers, "user"), r.Source,
		when(r.Present > 0, fmt.Sprintf("; %d had moved before", r.Present)), r.Left)
	if !r.DryRun {
		c.printInboxes(r)
	}
}

func (c *cli) printFindings(heading string, findings []*takeover.Finding) {
	rows := [][]string{{"COUNT", "FOR EXAMPLE", heading}}
	for _, f := range findings {
		rows = append(rows, []string{strconv.Itoa(f.Count), commas(f.Examples), f.Text})
	}
	if len(findings) > 0 {
		c.say("")
		c.table(rows...)
	}
}

func (c *cli) printInboxes(r takeover.Report) {
	differences := r.Differences()
	if len(differences) == 0 {
		c.say("The open tasks are alike on both sides, for each of %d people and groups.", len(r.Inboxes))
		return
	}
	c.say("The open tasks differ for %d of %d people and groups:", len(differences), len(r.Inboxes))
	rows := [][]string{{"WHO", "THERE", "HERE"}}
	for _, inbox := range differences {
		who := when(inbox.IsGroup, "group ") + cmp.Or(inbox.ID, "(nobody)")
		rows = append(rows, []string{who, strconv.Itoa(inbox.There), strconv.Itoa(inbox.Here)})
	}
	c.table(rows...)
}
