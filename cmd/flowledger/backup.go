package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/client"
)

func (c *cli) backup() *cobra.Command {
	type saved struct {
		File  string `json:"file"`
		Bytes int    `json:"bytes"`
	}
	command := c.online("backup FILE", "Copy the whole log of a running server to a file",
		func(ctx context.Context, server *client.Client, args []string) error {
			copied := &meter{progress: c.progress(), what: "Backing up"}
			download := func(to io.Writer) error {
				defer copied.clear()
				return server.Backup(ctx, io.MultiWriter(to, copied))
			}
			if args[0] == "-" {
				return download(c.out)
			}
			if err := replaceFile(args[0], download); err != nil {
				return err
			}
			return show(c, saved{args[0], copied.bytes},
				func(s saved) { c.say("Wrote %s (%s).", s.File, count(s.Bytes, "byte")) })
		})
	command.Long = command.Short + `: all tenants, one JSON
event a line. It needs the root token. The file holds password and token hashes,
so only its owner can read it. If the backup fails, an older file of that name
stays as it was. "-" writes to standard output.`
	command.Example = "  flowledger backup log.jsonl\n  flowledger audit verify --backup log.jsonl"
	return command
}
