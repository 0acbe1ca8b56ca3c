package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) listConsumers() *cobra.Command {
	var lateBound bool
	cols := columns[api.Consumer]{"ID VERSION", func(consumer api.Consumer) []string {
		return []string{consumer.DefinitionID, strconv.Itoa(consumer.Version), when(consumer.LateBound, "late-bound")}
	}}
	command := listCommand(c, "consumers ID", "List the definitions that call this one", cols,
		func(ctx context.Context, server *client.Client, args []string, paging api.Paging) (api.Page[api.Consumer], error) {
			if lateBound {
				return server.AllConsumers(ctx, args[0], paging)
			}
			return server.Consumers(ctx, args[0], paging)
		})
	command.Flags().BoolVar(&lateBound, "late-bound", false, "also those that call whichever version is published")
	return command
}

func (c *cli) listPackageConsumers() *cobra.Command {
	cols := columns[api.Consumer]{"ID VERSION", func(consumer api.Consumer) []string {
		return []string{consumer.DefinitionID, strconv.Itoa(consumer.Version)}
	}}
	return listCommand(c, "consumers ID", "List the definitions that belong to a package", cols,
		func(ctx context.Context, server *client.Client, args []string, paging api.Paging) (api.Page[api.Consumer], error) {
			return server.PackageConsumers(ctx, args[0], paging)
		})
}

// lateCallersWarning names the definitions that stop once this one has no published version, or is empty.
func lateCallersWarning(ctx context.Context, server *client.Client, id string) string {
	callers, err := readPages(0, "", func(paging api.Paging) (api.Page[api.Consumer], error) {
		return server.AllConsumers(ctx, id, paging)
	})
	if err != nil {
		return failedLookUp(id, err)
	}
	late := slices.DeleteFunc(callers.Items, func(c api.Consumer) bool { return !c.LateBound || c.DefinitionID == id })
	return when(len(late) > 0,
		fmt.Sprintf("These call the published version of %s, and their requests stop without it: %s.", id, idsOf(late)))
}

// membersWarning names the definitions of a package, or is empty.
func membersWarning(ctx context.Context, server *client.Client, id string) string {
	members, err := readPages(0, "", func(paging api.Paging) (api.Page[api.Consumer], error) {
		return server.PackageConsumers(ctx, id, paging)
	})
	if err != nil {
		return failedLookUp(id, err)
	}
	return when(len(members.Items) > 0, fmt.Sprintf(
		"These belong to %s, and their new runs lack its data and participants without it: %s.", id, idsOf(members.Items)))
}

// failedLookUp is empty for a refusal that the command itself is about to get.
func failedLookUp(id string, err error) string {
	if errors.Is(err, api.NotFound) || errors.Is(err, api.Forbidden) || errors.Is(err, api.Unauthenticated) {
		return ""
	}
	return fmt.Sprintf("It is not known what depends on %s: %v.", id, err)
}

func idsOf(consumers []api.Consumer) string {
	ids := make([]string, len(consumers))
	for i, consumer := range consumers {
		ids[i] = consumer.DefinitionID
	}
	return commas(ids)
}
