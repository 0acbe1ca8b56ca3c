package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
)

func (c *cli) message() *cobra.Command {
	var message api.Message
	command := c.online("message NAME", "Send a message to instances, or start some by their triggers",
		func(ctx context.Context, server *client.Client, args []string) error {
			message.Name = args[0]
			delivery, err := server.SendMessage(ctx, message)
			if err != nil {
				return err
			}
			return show(c, delivery, func(delivery api.Delivery) {
				c.say("Reached %s and started %d.", count(len(delivery.Delivered), "instance"), len(delivery.Started))
				c.facts("Reached", commas(delivery.Delivered), "Started", commas(delivery.Started))
			})
		})
	// An empty address, as from an unset shell variable, must not turn into a broadcast.
	requiredText(command.Flags(), &message.InstanceID, "instance", "only to the instance with this `ID`")
	requiredText(command.Flags(), &message.BusinessKey, "key", "only to the instances with this business `KEY`")
	command.MarkFlagsMutuallyExclusive("instance", "key")
	variableFlags(command.Flags(), &message.Variables)
	command.Example = "  flowledger message paid --key order-17 --var amount=120"
	return command
}
