package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/formats/audit"
	"github.com/flowledger/flowledger/internal/formats/history"
)

func (c *cli) audit() *cobra.Command {
	command := &cobra.Command{
		Use: "audit", Short: "Seal, verify and export the log", Args: noSuchCommand,
		Example: `  flowledger audit seal > seal.json
  flowledger audit verify --seal seal.json
  flowledger audit export --format csv > events.csv`,
		RunE: func(command *cobra.Command, _ []string) error {
			return usagef("say which: %s", subcommands(command))
		},
	}
	command.AddCommand(c.seal(), c.verify(), c.export())
	return command
}

func (c *cli) seal() *cobra.Command {
	command := c.online("seal", "Print a small digest of the whole log so far, to keep elsewhere",
		func(ctx context.Context, server *client.Client, _ []string) error {
			stop := c.progress().waiting("Sealing")
			seal, err := server.Seal(ctx)
			stop()
			if err != nil {
				return err
			}
			return jsonEncoder(c.out).Encode(seal)
		})
	command.Long = command.Short + ".\nIt covers all tenants, needs the root token, and writes no event."
	return command
}

func (c *cli) verify() *cobra.Command {
	var sealFile, backupFile string
	command := c.online("verify",
		"Check a server's log or a backup, and name the first changed, missing or reordered event",
		func(ctx context.Context, server *client.Client, _ []string) error {
			seal, err := c.readSeal(sealFile)
			if err != nil {
				return err
			}
			var verdict api.Verdict
			stop := c.progress().waiting("Verifying")
			if backupFile == "" {
				verdict, err = server.Verify(ctx, seal)
			} else {
				verdict, err = verifyBackup(ctx, backupFile, seal)
			}
			stop()
			if err != nil {
				return err
			}
			return c.showVerdict(verdict, seal != nil)
		})
	requiredText(command.Flags(), &sealFile, "seal", "also check against the seal in this `FILE`")
	requiredText(command.Flags(), &backupFile, "backup", "check this `FILE` instead of a server")
	command.Long = command.Short + `.
Hash chains alone cannot show that someone rewrote a stream with all its hashes,
or removed one whole. A seal that was kept elsewhere can. Every uploaded file is
read and checked too: for a backup, in the folder FILE.files.`
	return command
}

func (c *cli) showVerdict(verdict api.Verdict, sealed bool) error {
	err := show(c, verdict, func(verdict api.Verdict) {
		if !verdict.OK {
			c.say("Not intact: %s", verdict.Fault)
			return
		}
		c.say("Intact: %s, every hash chain whole%s%s.", count(verdict.Events, "event"),
			when(verdict.Files > 0, ", "+count(verdict.Files, "file")+" as uploaded"),
			when(sealed, ", and all that the seal covers unchanged"))
		if verdict.Erased == nil {
			return
		}
		c.say("The data of %s is erased, each by an erasure in its chain:", count(verdict.Erased.Events, "event"))
		for _, tally := range verdict.Erased.By {
			c.say("  %s by %s in %s, last on %s: %s", count(tally.Events, "event"), tally.Actor, tally.Tenant,
				localTime(tally.LastAt), cmp.Or(tally.Reason, "other reasons"))
		}
	})
	if err == nil && !verdict.OK {
		return errReported
	}
	return err
}

func (c *cli) readSeal(path string) (json.RawMessage, error) {
	if path == "" {
		return nil, nil
	}
	seal, err := c.readFile(path)
	if err != nil {
		return nil, err
	}
	// A server would take an empty file for no seal, and could not name the file.
	if err := audit.CheckSeal(seal); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return seal, nil
}

func verifyBackup(ctx context.Context, path string, seal json.RawMessage) (api.Verdict, error) {
	file, err := os.Open(path)
	if err != nil {
		return api.Verdict{}, err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })()
	var inventory audit.Inventory
	verdict, err := audit.VerifyBackup(file, seal, inventory.Observe)
	if ctx.Err() != nil {
		return verdict, ctx.Err()
	}
	if err != nil {
		return verdict, err
	}
	return audit.VerifyFiles(ctx, verdict, inventory.Files(), storeOf(path), time.Now)
}

func (c *cli) export() *cobra.Command {
	var format string
	command := c.online("export", "Write the tenant's events to standard output",
		func(ctx context.Context, server *client.Client, _ []string) error {
			if !slices.Contains([]string{"jsonl", "csv", "xes"}, format) {
				return usagef("--format is %q; write jsonl, csv or xes", format)
			}
			if _, ok := terminalOf(c.out); ok {
				return history.Export(ctx, server, format, screen{c.out})
			}
			exported := &meter{progress: c.progress(), what: "Exporting"}
			defer exported.clear()
			return history.Export(ctx, server, format, io.MultiWriter(c.out, exported))
		})
	command.Flags().StringVar(&format, "format", "jsonl",
		"the `FORMAT`: jsonl, csv for spreadsheets, or xes for process mining")
	return command
}
