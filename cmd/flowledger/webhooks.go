package main

import (
	"cmp"
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/model"
)

var webhookColumns = columns[api.Webhook]{"ID URL TYPES PENDING FAILED ERROR", func(w api.Webhook) []string {
	return []string{
		w.ID, w.URL, typesOf(w), pendingOf(w.Deliveries), strconv.Itoa(w.Deliveries.Failed), w.Deliveries.LastError,
	}
}}

func typesOf(w api.Webhook) string {
	var names []string
	for _, kind := range w.Types {
		names = append(names, string(kind))
	}
	return cmp.Or(commas(names), "all")
}

func pendingOf(total api.DeliveryTotal) string {
	return strconv.Itoa(total.Pending) + when(total.More, "+")
}

func (c *cli) webhooks() *cobra.Command {
	command := commandGroup("webhooks", "List, save, test and delete webhooks, and see their deliveries", c.listWebhooks,
		c.showWebhook(), c.putWebhook(), c.testWebhook(), c.listWebhookDeliveries(), c.retryWebhook(),
		c.online("delete ID", "Delete a webhook with its deliveries, also the pending ones",
			func(ctx context.Context, server *client.Client, args []string) error {
				if err := server.DeleteWebhook(ctx, args[0]); err != nil {
					return err
				}
				return c.confirm("%s: deleted", args[0])
			}))
	command.Example = `  flowledger webhooks put erp https://erp.example.com/hook --types instance.ended
  flowledger webhooks test erp
  flowledger webhooks deliveries erp --status failed
  flowledger webhooks retry erp --failed`
	return command
}

func (c *cli) listWebhooks() *cobra.Command {
	return listCommand(c, "list", "List the webhooks", webhookColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.Webhook], error) {
			return server.Webhooks(ctx, paging)
		})
}

func (c *cli) showWebhook() *cobra.Command {
	return c.online("show ID", "Show a webhook", func(ctx context.Context, server *client.Client, args []string) error {
		found, err := server.Webhook(ctx, args[0])
		if err != nil {
			return err
		}
		return show(c, found, c.printWebhook)
	})
}

func (c *cli) printWebhook(w api.Webhook) {
	c.facts("Webhook", w.ID, "URL", w.URL, "Types", typesOf(w), "Definitions", cmp.Or(commas(w.DefinitionIDs), "all"),
		"Body", string(w.Body), "Pending", pendingOf(w.Deliveries), "Failed", strconv.Itoa(w.Deliveries.Failed),
		"Last error", w.Deliveries.LastError, "Secret", w.Secret)
	if w.Secret != "" {
		c.note("The secret is shown only now. The receiver needs it to check signatures.")
	}
}

func (c *cli) putWebhook() *cobra.Command {
	var put api.PutWebhook
	var types []string
	var body string
	command := c.online("put ID URL", "Create or replace a webhook, and print a new one's secret this once",
		func(ctx context.Context, server *client.Client, args []string) error {
			put.URL, put.Body = args[1], model.Expression(body)
			for _, name := range types {
				put.Types = append(put.Types, api.NoticeType(name))
			}
			saved, err := server.PutWebhook(ctx, args[0], put)
			if err != nil {
				return err
			}
			return show(c, saved, c.printWebhook)
		})
	flags := command.Flags()
	flags.StringSliceVar(&types, "types", nil, "send only these `TYPES` of notice, such as item.opened,instance.ended")
	flags.StringSliceVar(&put.DefinitionIDs, "definitions", nil, "send only notices about these `DEFINITIONS`")
	flags.StringVar(&body, "body", "", "send the value of this `EXPRESSION` in place of the notice")
	flags.BoolVar(&put.NewSecret, "new-secret", false, "replace the secret")
	return command
}

func (c *cli) testWebhook() *cobra.Command {
	return c.online("test ID", "Send a made-up notice now; if it is not taken, the exit code is 1",
		func(ctx context.Context, server *client.Client, args []string) error {
			result, err := server.TestWebhook(ctx, args[0])
			if err != nil {
				return err
			}
			err = show(c, result, func(result api.WebhookTest) {
				c.facts("Sent", result.Sent, "Status", when(result.OK, strconv.Itoa(result.Status)),
					"Answer", when(result.OK, result.Answer), "Error", result.Error)
			})
			if err != nil || result.OK {
				return err
			}
			return errReported
		})
}
