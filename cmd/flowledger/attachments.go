package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/model"
)

func (c *cli) attachments() *cobra.Command {
	command := &cobra.Command{
		Use: "files", Short: "Upload files, and download those of an instance", Args: noSuchCommand,
		RunE: func(command *cobra.Command, _ []string) error {
			return usagef("say which: %s", subcommands(command))
		},
	}
	command.AddCommand(c.upload(), c.download())
	return command
}

func (c *cli) upload() *cobra.Command {
	var name string
	command := c.online("upload FILE", "Store a file, and print the id to attach it by",
		func(ctx context.Context, server *client.Client, args []string) error {
			file, err := c.uploadFile(ctx, server, args[0], name)
			if err != nil {
				return err
			}
			return show(c, file, func(file api.Attachment) { c.say("%s", file.ID) })
		})
	requiredText(command.Flags(), &name, "name", "store it under this `NAME` (default its own)")
	c.remote.addActingFlags(command.Flags())
	command.Long = command.Short + `.
Only its uploader can attach it, and it is removed after a day unless they do.
"-" reads standard input. To upload and attach at once, see --file of
'instances start' and 'inbox approve'.`
	return command
}

func (c *cli) uploadFile(ctx context.Context, server *client.Client, path, name string) (api.Attachment, error) {
	if path == "-" && name == "" {
		return api.Attachment{}, usagef("standard input has no name; use 'files upload - --name NAME'")
	}
	if path == "-" {
		return server.UploadFile(ctx, api.Upload{Name: name, Content: c.in})
	}
	file, err := os.Open(path)
	if err != nil {
		return api.Attachment{}, err
	}
	defer file.Close()
	about, err := file.Stat()
	if err != nil {
		return api.Attachment{}, err
	}
	if about.IsDir() {
		return api.Attachment{}, fmt.Errorf("%s is a folder; name a file", path)
	}
	return server.UploadFile(ctx, api.Upload{Name: cmp.Or(name, about.Name()), Content: file, Size: about.Size()})
}

func (c *cli) download() *cobra.Command {
	var output string
	command := c.online("download INSTANCE FILE_ID", "Save a file of an instance",
		func(ctx context.Context, server *client.Client, args []string) error {
			file, err := server.OpenFile(ctx, args[0], args[1])
			if err != nil {
				return err
			}
			defer file.Content.Close()
			write := func(to io.Writer) error {
				_, err := io.Copy(to, file.Content)
				return err
			}
			if _, isTerminal := terminalOf(c.out); output == "-" && isTerminal {
				return write(screen{c.out})
			}
			if output == "-" {
				return write(c.out)
			}
			path := cmp.Or(output, localName(file.Attachment))
			if _, err := os.Lstat(path); err == nil && output == "" {
				return fmt.Errorf("%q is there already; say where to save the file with --output", path)
			}
			if err := replaceFile(path, write); err != nil {
				return err
			}
			return show(c, file.Attachment,
				func(api.Attachment) { c.say("Wrote %s (%s).", path, count(int(file.Size), "byte")) })
		})
	requiredText(command.Flags(), &output, "output",
		`write to this `+"`FILE`"+`, or with "-" to standard output (default its own name, here)`)
	c.remote.addActingFlags(command.Flags())
	return command
}

// localName is a name in the current folder, and no hidden one, whatever the uploader called the file.
func localName(file api.Attachment) string {
	name := strings.TrimLeft(file.Name[strings.LastIndexAny(file.Name, `/\`)+1:], ".")
	if !filepath.IsLocal(name) {
		return file.ID
	}
	return name
}

// localFiles are those to upload and attach, by the name of their field.
type localFiles map[string][]string

func fileFlag(flags *pflag.FlagSet, files localFiles) {
	flags.Func("file", "upload and attach a file as `FIELD=PATH`; for a field that takes several, FIELD[]=PATH for each",
		func(pair string) error {
			field, path, _ := strings.Cut(pair, "=")
			if field == "" || path == "" {
				return errors.New(`write a field's name, "=" and a file's path`)
			}
			if files[field] != nil && !strings.HasSuffix(field, "[]") {
				return fmt.Errorf("write %s[]=PATH for each file of a field that takes several", field)
			}
			files[field] = append(files[field], path)
			return nil
		})
}

// attach uploads the files, and gives their ids to the variables.
func (c *cli) attach(ctx context.Context, server *client.Client, files localFiles, into model.Variables) error {
	for field, paths := range files {
		var ids []string
		for _, path := range paths {
			file, err := c.uploadFile(ctx, server, path, "")
			if err != nil {
				return err
			}
			ids = append(ids, file.ID)
		}
		if name, several := strings.CutSuffix(field, "[]"); several {
			into[name] = ids
		} else {
			into[name] = ids[0]
		}
	}
	return nil
}
