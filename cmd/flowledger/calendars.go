package main

import (
	"bytes"
	"context"
	"strconv"

	"github.com/spf13/cobra"
	yaml "go.yaml.in/yaml/v4"

	"github.com/flowledger/flowledger/aggregates/calendar"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var calendarColumns = columns[api.Calendar]{"ID NAME ZONE HOLIDAYS", func(c api.Calendar) []string {
	return []string{c.ID, c.Name, c.TimeZone, strconv.Itoa(len(c.Holidays))}
}}

func (c *cli) calendars() *cobra.Command {
	return commandGroup("calendars", "List, show, save and delete calendars of working time", c.listCalendars,
		c.showCalendar(), c.putCalendar(),
		c.online("delete ID", "Delete a calendar; steps that need it become incidents",
			func(ctx context.Context, server *client.Client, args []string) error {
				if err := server.DeleteCalendar(ctx, args[0]); err != nil {
					return err
				}
				return c.confirm("%s: deleted", args[0])
			}))
}

func (c *cli) listCalendars() *cobra.Command {
	return listCommand(c, "list", "List the calendars", calendarColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Calendar], error) {
			return server.Calendars(ctx, paging)
		})
}

func (c *cli) showCalendar() *cobra.Command {
	return c.online("show ID", "Show a calendar", func(ctx context.Context, server *client.Client, args []string) error {
		found, err := server.Calendar(ctx, args[0])
		if err != nil {
			return err
		}
		return show(c, found, c.printCalendar)
	})
}

func (c *cli) printCalendar(shown api.Calendar) {
	facts := []string{"Calendar", shown.ID, "Name", shown.Name, "Time zone", shown.TimeZone}
	for _, weekday := range calendar.Weekdays {
		facts = append(facts, weekday, commas(shown.Hours[weekday]))
	}
	c.facts(append(facts, "Holidays", commas(shown.Holidays), "Workdays", commas(shown.Workdays))...)
}

// calendarFile is a calendar in YAML or JSON. It takes the keys that "show --json" adds, and drops them.
type calendarFile struct {
	ID       string              `yaml:"id"`
	ETag     string              `yaml:"etag"`
	Name     string              `yaml:"name"`
	TimeZone string              `yaml:"timeZone"`
	Hours    map[string][]string `yaml:"hours"`
	Holidays []string            `yaml:"holidays"`
	Workdays []string            `yaml:"workdays"`
}

func (c *cli) putCalendar() *cobra.Command {
	command := c.online("put ID FILE", "Create or replace a calendar from a YAML or JSON file",
		func(ctx context.Context, server *client.Client, args []string) error {
			content, err := c.readFile(args[1])
			if err != nil {
				return err
			}
			var file calendarFile
			decoder := yaml.NewDecoder(bytes.NewReader(content))
			decoder.KnownFields(true)
			if err := decoder.Decode(&file); err != nil {
				return api.Malformed.Errorf("%s is not a calendar (%v); its keys are name, timeZone, hours, holidays and workdays",
					args[1], err)
			}
			saved, err := server.PutCalendar(ctx, args[0], api.PutCalendar{
				Name: file.Name, TimeZone: file.TimeZone, Hours: file.Hours, Holidays: file.Holidays, Workdays: file.Workdays,
			})
			if err != nil {
				return err
			}
			return show(c, saved, c.printCalendar)
		})
	command.Example = `  echo '{timeZone: Europe/Oslo, hours: {mon: ["09:00-17:00"]}}' | flowledger calendars put oslo -`
	return command
}
