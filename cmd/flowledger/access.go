package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) definitionAccess() *cobra.Command {
	var editors, viewers *api.People
	command := c.online("access ID", "Show or replace who edits a definition, and who views its instances",
		func(ctx context.Context, server *client.Client, args []string) error {
			access, err := server.DefinitionAccess(ctx, args[0])
			if err == nil && (editors != nil || viewers != nil) {
				access = api.Access{Editors: *cmp.Or(editors, &access.Editors), Viewers: *cmp.Or(viewers, &access.Viewers)}
				access, err = server.SetDefinitionAccess(ctx, args[0], access)
			}
			if err != nil {
				return err
			}
			return show(c, access, func(access api.Access) {
				c.facts("Editors", writePeople(access.Editors), "Viewers", writePeople(access.Viewers))
			})
		})
	for name, into := range map[string]**api.People{"editors": &editors, "viewers": &viewers} {
		command.Flags().Func(name,
			"replace the "+name+" by this `LIST` of USER, group:ID and department:ID; empty for nobody",
			func(list string) error {
				*into = readPeople(list)
				return nil
			})
	}
	command.Example = `  flowledger definitions access expense --editors mia --viewers group:finance`
	return command
}

func readPeople(list string) *api.People {
	var people api.People
	for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		switch kind, id, _ := strings.Cut(strings.TrimSpace(entry), ":"); kind {
		case "group":
			people.GroupIDs = append(people.GroupIDs, id)
		case "department":
			people.DepartmentIDs = append(people.DepartmentIDs, id)
		default:
			people.UserIDs = append(people.UserIDs, strings.TrimSpace(entry))
		}
	}
	return &people
}

func writePeople(people api.People) string {
	entries := slices.Clone(people.UserIDs)
	for _, id := range people.GroupIDs {
		entries = append(entries, "group:"+id)
	}
	for _, id := range people.DepartmentIDs {
		entries = append(entries, "department:"+id)
	}
	return cmp.Or(commas(entries), "nobody")
}
