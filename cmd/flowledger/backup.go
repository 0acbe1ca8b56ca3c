package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/formats/audit"
)

func (c *cli) backup() *cobra.Command {
	type saved struct {
		File  string `json:"file"`
		Bytes int    `json:"bytes"`
		Files int    `json:"files,omitempty"`
	}
	command := c.online("backup FILE", "Copy the whole log of a running server to a file",
		func(ctx context.Context, server *client.Client, args []string) error {
			var inventory audit.Inventory
			copied := &meter{progress: c.progress(), what: "Backing up"}
			download := func(to io.Writer) error {
				defer copied.clear()
				return server.Backup(ctx, io.MultiWriter(to, copied, &inventory))
			}
			if args[0] == "-" {
				err := download(c.out)
				if left := len(inventory.Files()); err == nil && left > 0 {
					fmt.Fprintf(c.err, "flowledger: this leaves out %s; to copy them too, back up to a FILE\n",
						count(left, "uploaded file"))
				}
				return err
			}
			result := saved{File: args[0]}
			err := replaceFile(result.File, func(to io.Writer) (err error) {
				if err := download(to); err != nil {
					return err
				}
				result.Files, err = c.copyFiles(ctx, inventory.Files(), result.File)
				return err
			})
			if err != nil {
				return err
			}
			if err := pruneFiles(inventory.Files(), result.File); err != nil {
				return err
			}
			result.Bytes = copied.bytes
			return show(c, result, func(s saved) {
				c.say("Wrote %s (%s)%s.", s.File, count(s.Bytes, "byte"),
					when(s.Files > 0, ", and "+count(s.Files, "file")+" in "+filesOf(s.File)))
			})
		})
	command.Long = command.Short + `: all tenants, one JSON
event a line. It needs the root token. The file holds password and token hashes,
so only its owner can read it. If the backup fails, an older file of that name
stays as it was. Uploaded files go to the folder FILE.files, where only new
ones are copied again. "-" writes the log alone to standard output.`
	command.Example = "  flowledger backup log.jsonl\n  flowledger audit verify --backup log.jsonl"
	return command
}
