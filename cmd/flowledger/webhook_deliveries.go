package main

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

var deliveryColumns = columns[api.NoticeDelivery]{
	"ID TYPE CONCERNS CREATED STATUS ATTEMPTS NEXT ERROR", func(d api.NoticeDelivery) []string {
		return []string{
			d.ID, string(d.Type), cmp.Or(d.InstanceID, d.DefinitionID), localTime(d.CreatedAt), string(d.Status),
			strconv.Itoa(d.Attempts), localTimeOf(d.NextAttemptAt), d.LastError,
		}
	},
}

func (c *cli) listWebhookDeliveries() *cobra.Command {
	var status string
	read := func(
		ctx context.Context, server *client.Client, args []string, paging api.Paging,
	) (api.Page[api.NoticeDelivery], error) {
		return server.WebhookDeliveries(ctx, args[0], api.DeliveryQuery{Paging: paging, Status: api.DeliveryStatus(status)})
	}
	command := listCommand(c, "deliveries ID", "List a webhook's latest deliveries, newest first", deliveryColumns, read)
	command.Flags().StringVar(&status, "status", "", "list only those of one `STATUS`: pending, delivered or failed")
	return command
}

func (c *cli) retryWebhook() *cobra.Command {
	var failed bool
	command := c.online("retry ID [DELIVERY...]", "Have deliveries sent again now, under the same ids",
		func(ctx context.Context, server *client.Client, args []string) (err error) {
			webhook, ids := args[0], args[1:]
			if failed == (len(ids) > 0) {
				return usagef("give either the ids of deliveries, or --failed")
			}
			if failed {
				ids, err = failedDeliveries(ctx, server, webhook)
				if err != nil {
					return err
				}
			}
			retried := api.Page[api.NoticeDelivery]{Items: []api.NoticeDelivery{}}
			for _, id := range ids {
				delivery, err := server.RetryWebhookDelivery(ctx, webhook, id)
				if err != nil {
					return err
				}
				retried.Items = append(retried.Items, delivery)
			}
			return show(c, retried, func(api.Page[api.NoticeDelivery]) { c.say("%d to be sent again.", len(ids)) })
		})
	command.Flags().BoolVar(&failed, "failed", false, "retry all that have failed")
	return command
}

// failedDeliveries gives their ids oldest first, which is the order in which they are to arrive.
func failedDeliveries(ctx context.Context, server *client.Client, webhook string) ([]string, error) {
	found, err := readPages(0, "", func(paging api.Paging) (api.Page[api.NoticeDelivery], error) {
		return server.WebhookDeliveries(ctx, webhook, api.DeliveryQuery{Paging: paging, Status: api.DeliveryFailed})
	})
	var ids []string
	for _, delivery := range slices.Backward(found.Items) {
		ids = append(ids, delivery.ID)
	}
	return ids, err
}
