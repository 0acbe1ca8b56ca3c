package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/internal/formats/audit"
	"github.com/flowledger/flowledger/internal/stores"
)

const whichLog = "the `URL` of the log: esdb://, esdb+discover:// or postgres:// (default embedded, in DIR/log)"

const whichFiles = "the `PLACE` of uploaded files: a folder or an s3:// URL (default DIR/files, on the embedded log)"

func (c *cli) restore() *cobra.Command {
	type restored struct {
		Events int `json:"events"`
	}
	var data, url, place, newer string
	command := c.offline("restore FILE", "Verify a backup and copy it into an empty log of any kind",
		func(ctx context.Context, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			later, err := readErasures(newer)
			if err != nil {
				return err
			}
			files, err := stores.OpenFiles(ctx, place, url, data)
			if err != nil {
				return err
			}
			log, err := stores.OpenLogToRestore(ctx, url, data, nil)
			if err != nil {
				return err
			}
			var result restored
			progress := c.progress()
			progress.report("Verifying %s", args[0])
			err = later.Restore(ctx, file, log, audit.FileStores{From: storeOf(args[0]), To: files}, func(events int) {
				result.Events = events
				progress.report("Restoring: %d events", events)
			})
			progress.clear()
			closing := log.Close()
			if err != nil {
				return err
			}
			if closing != nil {
				return closing
			}
			return show(c, result, func(result restored) {
				c.say("Restored %s. A server started on this log builds its read models first.", count(result.Events, "event"))
			})
		})
	command.Flags().StringVar(&data, "data", defaultData, "the `DIR` of the embedded log")
	command.Flags().StringVar(&url, "log", "", whichLog)
	command.Flags().StringVar(&place, "files", "", whichFiles)
	requiredText(command.Flags(), &newer, "erasures",
		"leave out what is erased in this newer backup `FILE` of the same log")
	alsoVariables(command.Flags(), "data", "log", "files")
	command.Long = command.Short + `.
No server may be using that log. This is also how to move from one store to another.
Uploaded files are taken from the folder FILE.files.
If it fails or is killed, no server opens the log; run it again.`
	command.Example = `  flowledger restore log.jsonl --data ./restored
  flowledger restore log.jsonl --log postgres://db/flowledger
  flowledger restore march.jsonl --erasures today.jsonl`
	return command
}

func readErasures(path string) (audit.LaterErasures, error) {
	if path == "" {
		return audit.LaterErasures{}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return audit.LaterErasures{}, err
	}
	defer file.Close()
	return audit.ReadErasures(file)
}
