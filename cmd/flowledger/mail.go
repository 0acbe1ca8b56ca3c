package main

import (
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func addMailFlags(flags *pflag.FlagSet, config *flowledger.Mail) {
	flags.StringVar(&config.SMTP, "smtp", "",
		"send mail through the server at this `URL`: smtp://USER:PASSWORD@HOST:PORT or smtps://, best given as the variable")
	flags.StringVar(&config.From, "mail-from", "", "the sender of mail: an `ADDRESS`, or NAME <ADDRESS>")
	flags.StringVar(&config.PublicURL, "public-url", "", "the `URL` at which people reach the console, for links in mail")
	alsoVariables(flags, "smtp", "mail-from", "public-url")
}

var mailColumns = columns[api.NoticeDelivery]{
	"ID TO TYPE INSTANCE CREATED STATUS ATTEMPTS ERROR", func(d api.NoticeDelivery) []string {
		return []string{
			d.ID, d.To, string(d.Type), d.InstanceID, localTime(d.CreatedAt), string(d.Status), strconv.Itoa(d.Attempts),
			d.LastError,
		}
	},
}

func (c *cli) mail() *cobra.Command {
	return commandGroup("mail", "List the mails to people, test the mail server, and retry bounces", c.listMail,
		c.showMail(), c.testMail(), c.retryMail())
}

func (c *cli) listMail() *cobra.Command {
	var status string
	command := listCommand(c, "list", "List the latest mails, newest first", mailColumns,
		func(ctx context.Context, server *client.Client, _ []string, part api.Paging) (api.Page[api.NoticeDelivery], error) {
			return server.MailDeliveries(ctx, api.DeliveryQuery{Paging: part, Status: api.DeliveryStatus(status)})
		})
	command.Flags().StringVar(&status, "status", "", "list only those of one `STATUS`: pending, delivered or failed")
	return command
}

func (c *cli) showMail() *cobra.Command {
	return c.online("status", "Say whether mail is sent, and how much waits or has failed",
		func(ctx context.Context, server *client.Client, _ []string) error {
			status, err := server.Mail(ctx)
			if err != nil {
				return err
			}
			return show(c, status, func(status api.MailStatus) {
				total := status.Deliveries
				c.facts("Mail", pick(status.On, "on", "off; see --smtp"), "Pending",
					strconv.Itoa(total.Pending)+when(total.More, "+"), "Failed", strconv.Itoa(total.Failed),
					"Last error", total.LastError)
			})
		})
}

func (c *cli) testMail() *cobra.Command {
	return c.online("test USER", "Send a user a test mail; exit 1 unless the mail server takes it",
		func(ctx context.Context, server *client.Client, args []string) error {
			tested, err := server.TestMail(ctx, api.TestMail{User: args[0]})
			if err != nil {
				return err
			}
			err = show(c, tested, func(tested api.MailTest) {
				c.say("%s: %s", tested.Address, pick(tested.Error == "", "the mail server has taken it", tested.Error))
			})
			if err == nil && tested.Error != "" {
				return errReported
			}
			return err
		})
}

func (c *cli) retryMail() *cobra.Command {
	var failed bool
	command := c.online("retry [DELIVERY...]", "Have mails sent again, to the addresses that their users have now",
		func(ctx context.Context, server *client.Client, ids []string) error {
			if failed == (len(ids) > 0) {
				return usagef("give either the ids of deliveries, or --failed")
			}
			if failed {
				found, err := readPages(0, "", func(part api.Paging) (api.Page[api.NoticeDelivery], error) {
					return server.MailDeliveries(ctx, api.DeliveryQuery{Paging: part, Status: api.DeliveryFailed})
				})
				if err != nil {
					return err
				}
				for _, delivery := range slices.Backward(found.Items) {
					ids = append(ids, delivery.ID)
				}
			}
			for _, id := range ids {
				if _, err := server.RetryMailDelivery(ctx, id); err != nil {
					return err
				}
			}
			return c.confirm("%d to be sent again.", len(ids))
		})
	command.Flags().BoolVar(&failed, "failed", false, "retry all that have failed")
	return command
}
