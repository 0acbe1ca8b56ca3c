package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) addComment() *cobra.Command {
	var comment api.NewComment
	var paths []string
	command := c.online("comment ID [TEXT]", "Comment on an instance",
		func(ctx context.Context, server *client.Client, args []string) error {
			if len(args) > 1 {
				comment.Text = args[1]
			}
			for _, path := range paths {
				file, err := c.uploadFile(ctx, server, path, "")
				if err != nil {
					return err
				}
				comment.Files = append(comment.Files, file.ID)
			}
			added, err := server.AddComment(ctx, args[0], comment)
			if err != nil {
				return err
			}
			return show(c, added, func(added api.Comment) { commentColumns.print(c, []api.Comment{added}) })
		})
	command.Flags().StringArrayVar(&paths, "file", nil, "upload and attach this `FILE`")
	c.remote.addActingFlags(command.Flags())
	command.Example = `  flowledger instances comment ID "Which project is this for?" --user mia`
	return command
}

func (c *cli) listComments() *cobra.Command {
	command := listCommand(c, "comments ID", "List an instance's comments, oldest first", commentColumns,
		func(ctx context.Context, server *client.Client, args []string, paging api.Paging) (api.Page[api.Comment], error) {
			return server.Comments(ctx, args[0], paging)
		})
	c.remote.addActingFlags(command.Flags())
	return command
}

var commentColumns = columns[api.Comment]{"AT BY COMMENT FILES", func(comment api.Comment) []string {
	var files []string
	for _, file := range comment.Files {
		files = append(files, file.Name+" ("+file.ID+")")
	}
	return []string{localTime(comment.At), comment.Actor, comment.Text, commas(files)}
}}
