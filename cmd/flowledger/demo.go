package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/internal/cli/demo"
	"github.com/flowledger/flowledger/internal/cli/demo/mailbox"
	"github.com/flowledger/flowledger/internal/core/outbound"
)

func (c *cli) demo() *cobra.Command {
	var s server
	var hosts []string
	command := c.offline("demo", "Serve a sample office from a scratch folder",
		func(ctx context.Context, _ []string) error {
			if _, err := outbound.Parse(hosts); err != nil {
				return usagef("--outbound: %v", err)
			}
			data, err := os.MkdirTemp("", "flowledger-demo-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(data)
			s.logger = c.logger(slog.LevelWarn)
			// Links in mail need the address before the engine starts.
			listener, err := s.open()
			if err != nil {
				return err
			}
			defer listener.Close()
			box, err := mailbox.Open()
			if err != nil {
				return err
			}
			defer box.Close()
			s.around = box.Beside
			clock, mail := demo.NewClock(), flowledger.Mail{
				SMTP: box.URL, From: "Flowledger <flow@office.example>", PublicURL: localURL("http", listener.Addr().String()),
			}
			return s.run(ctx, flowledger.Config{Data: data, Logger: s.logger, Clock: clock, Mail: mail, Outbound: hosts},
				func(ctx context.Context, engine *flowledger.Engine, url string) error {
					office, err := demo.Seed(ctx, engine, clock)
					if err == nil {
						err = c.introduce(ctx, engine, office, url, data)
					}
					if err != nil {
						return err
					}
					return demo.Work(ctx, engine)
				})
		})
	command.Flags().StringVar(&s.listen, "listen", defaultListen, "the `ADDRESS` to listen on")
	command.Flags().StringSliceVar(&hosts, "outbound", nil, outboundUsage)
	alsoVariables(command.Flags(), "listen")
	command.Long = command.Short + `: people, definitions, requests and
workers. It runs a leave request from draft to completion, says where to go and
how to sign in, and keeps serving. The folder is removed when it stops.`
	return command
}

func (c *cli) introduce(ctx context.Context, engine *flowledger.Engine, office demo.Office, url, data string) error {
	if c.json {
		return jsonEncoder(c.out).Encode(struct {
			URL  string `json:"url"`
			Data string `json:"data"`
			Mail string `json:"mail"`
			demo.Office
		}{url, data, url + mailbox.Path, office})
	}
	admin := engine.Admin(demo.Tenant)
	drafted, err := historyOf(ctx, admin.DefinitionHistory, "leave")
	if err != nil {
		return err
	}
	ran, err := historyOf(ctx, admin.InstanceHistory, office.Leave)
	if err != nil {
		return err
	}
	c.say("A leave request has just run from draft to completion. This is its history:")
	c.say("")
	if err := c.printHistory(ctx, admin, drafted, historyOptions{}); err != nil {
		return err
	}
	if err := c.printHistory(ctx, admin, ran, historyOptions{}); err != nil {
		return err
	}
	c.say("")
	c.say("Open %s and sign in with the password %s as any of:", url, office.Password)
	c.say("")
	columns[demo.Person]{
		"USER NAME WHO", func(p demo.Person) []string { return []string{p.ID, p.Name, p.Job} },
	}.print(c, office.People)
	c.say("")
	c.say("The mail that they would be sent is at %s", url+mailbox.Path)
	c.say("")
	c.say("Or, in another terminal:")
	c.say("")
	c.say("  export FLOWLEDGER_DATA=%s", data)
	c.say("  flowledger instances")
	c.say("  flowledger inbox --user mia")
	c.say("  flowledger history %s", office.Leave)
	c.say("")
	c.say("Ctrl-C stops the demo and removes its data.")
	return nil
}
