package main

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/text/story"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// historyOptions is how a history is printed.
type historyOptions struct {
	language translate.Language
	all      bool
}

func (c *cli) history() *cobra.Command {
	var how historyOptions
	var ofDefinition bool
	command := c.online("history ID", "Tell who did what to an instance or a definition, when, and why",
		func(ctx context.Context, server *client.Client, args []string) error {
			if how.language != translate.English && how.language != translate.Chinese {
				return usagef("--lang is %q; write en or zh", how.language)
			}
			history, err := historyOf(ctx, server.InstanceHistory, args[0])
			if ofDefinition || errors.Is(err, api.NotFound) {
				history, err = historyOf(ctx, server.DefinitionHistory, args[0])
			}
			if errors.Is(err, api.NotFound) && !ofDefinition {
				return api.NotFound.Errorf("there is no instance or definition %q; 'flowledger instances' lists the instances",
					args[0])
			}
			if err != nil {
				return err
			}
			return c.printHistory(ctx, server, history, how)
		})
	flags := command.Flags()
	flags.StringVar((*string)(&how.language), "lang", string(translate.English),
		"the `LANGUAGE`: en, or zh for Simplified Chinese")
	flags.BoolVar(&how.all, "all", false, "tell every event, with its revision and type")
	flags.BoolVar(&ofDefinition, "definition", false, "take ID for a definition even if an instance has it too")
	alsoVariables(flags, "lang")
	c.remote.addActingFlags(flags)
	return command
}

func historyOf(
	ctx context.Context, read func(context.Context, string, api.Paging) (api.Page[api.Event], error), id string,
) ([]api.Event, error) {
	all, err := readPages(0, "", func(paging api.Paging) (api.Page[api.Event], error) { return read(ctx, id, paging) })
	return all.Items, err
}

func (c *cli) printHistory(ctx context.Context, service api.Service, history []api.Event, how historyOptions) error {
	type told struct {
		wire.Event
		Text string `json:"text"`
	}
	var page api.Page[told]
	var rows [][]string
	options := story.Options{Language: how.language, Model: story.Models(ctx, service), Zone: time.Local}
	for _, line := range story.Tell(history, options) {
		page.Items = append(page.Items, told{wire.EventOf(line.Event), line.Text})
		if line.Minor && !how.all {
			continue
		}
		margin := []string{localTime(line.Event.At)}
		if how.all {
			margin = append(margin, strconv.Itoa(line.Event.Revision), line.Event.Type)
		}
		rows = append(rows, append(margin, line.Text))
		for comment := range strings.Lines(line.Comment) {
			rows = append(rows, append(make([]string, len(margin)), "  > "+strings.TrimRight(comment, "\r\n")))
		}
	}
	return show(c, page, func(api.Page[told]) { c.table(rows...) })
}
