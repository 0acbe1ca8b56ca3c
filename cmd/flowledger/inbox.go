package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/model"
)

var openItemColumns = columns[api.WorkItem]{"ITEM TASK FOR DUE", func(item api.WorkItem) []string {
	return []string{item.ID, cmp.Or(item.Name, item.Node), peopleOf(item), dueOf(item)}
}}

var inboxColumns = columns[api.WorkItem]{
	"ITEM TASK REQUEST FROM FOR STATUS OPENED DUE SUMMARY", func(item api.WorkItem) []string {
		return []string{item.ID, cmp.Or(item.Name, item.Node), item.InstanceName, item.Starter, peopleOf(item),
			cmp.Or(string(item.Outcome), string(item.Status)), localTime(item.CreatedAt), dueOf(item), summaryOf(item.Summary)}
	},
}

func peopleOf(item api.WorkItem) string {
	people := slices.Clone(item.Candidates.UserIDs)
	for _, group := range item.Candidates.GroupIDs {
		people = append(people, "group "+group)
	}
	for _, department := range item.Candidates.DepartmentIDs {
		people = append(people, "department "+department)
	}
	return cmp.Or(item.Assignee, commas(people), "admins") + when(item.Abridged && item.Assignee == "", " (abridged)")
}

func dueOf(item api.WorkItem) string {
	return localTimeOf(item.DueAt) + when(item.Overdue, " (overdue)")
}

func describeFields(fields []model.Field) string {
	described := make([]string, len(fields))
	for i, field := range fields {
		kind := string(cmp.Or(field.Type, model.TypeAny))
		described[i] = field.Name + " (" + kind + when(field.Required, ", required") +
			when(field.Value != "", ", computed") + ")"
	}
	return commas(described)
}

func (c *cli) inbox() *cobra.Command {
	command := commandGroup("inbox", "List a person's work items, and act on them", c.listInbox, c.listAllItems(),
		c.showItem(), c.previewFinish(),
		c.countInbox(), c.finishMany("approve-many ITEM...", "Approve several work items, each apart", model.Approve),
		c.finishMany("reject-many ITEM...", "Reject several work items, each apart", model.Reject),
		c.finish("approve ITEM", "Approve a work item", model.Approve),
		c.finish("reject ITEM", "Reject a work item", model.Reject),
		c.instanceCommand("claim ITEM", "Become the only one who may act on an item", (*client.Client).Claim),
		c.instanceCommand("release ITEM", "Open a claimed item to its candidates again", (*client.Client).Release),
		c.handOver("forward ITEM USER", "Pass an item on to another person", (*client.Client).Forward),
		c.handOver("return ITEM NODE", "Send a request back to an earlier task, or to its start", (*client.Client).Return),
		c.handOver("add-signer ITEM USER", "Make a task need one more person's approval",
			(*client.Client).AddSignerWithComment))
	command.Example = `  flowledger inbox --user mia
  flowledger inbox approve ITEM --user mia --comment "Enjoy it"
  flowledger inbox forward ITEM noor --user mia
  flowledger inbox all --overdue`
	return command
}

func (c *cli) listInbox() *cobra.Command {
	var query api.InboxQuery
	command := listCommand(c, "list", "List the caller's work items", inboxColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.WorkItem], error) {
			query.Paging = paging
			page, err := server.Inbox(ctx, query)
			if err == nil && len(page.Items) == 0 && paging.Cursor == "" && c.remote.user == "" && !c.json {
				c.note("This is the token's own inbox. An admin sees a person's with --user, and everyone's with 'inbox all'.")
			}
			return page, err
		})
	textFlag(command.Flags(), &query.View, "view", "the `VIEW`: open (default), done, cc or withdrawn")
	command.Flags().StringVar(&query.DefinitionID, "definition", "", "only items of the definition with this `ID`")
	listFlags(command.Flags(), &query.Search, &query.Starter, itemTimes)
	c.remote.addActingFlags(command.Flags())
	return command
}

func (c *cli) listAllItems() *cobra.Command {
	var query api.WorkItemQuery
	var overdue bool
	command := listCommand(c, "all", "List everyone's work items; for admins and auditors", inboxColumns,
		func(ctx context.Context, server *client.Client, _ []string, paging api.Paging) (api.Page[api.WorkItem], error) {
			query.Paging, query.Status = paging, cmp.Or(query.Status, api.ItemOpen)
			if overdue {
				query.Overdue = &overdue
			}
			return server.WorkItems(ctx, query)
		})
	flags := command.Flags()
	textFlag(flags, &query.Status, "status", "the `STATUS`: open (default), finished, cancelled or expired")
	flags.StringVar(&query.DefinitionID, "definition", "", "only items of the definition with this `ID`")
	flags.StringVar(&query.InstanceID, "instance", "", "only items of the instance with this `ID`")
	flags.BoolVar(&overdue, "overdue", false, "only items past their deadline")
	flags.StringVar(&query.Assignee, "assignee", "", "only open items that are for this `USER` by name")
	flags.BoolVar(&query.Stranded, "stranded", false, "only open items on which only disabled people could act")
	listFlags(flags, &query.Search, &query.Starter, itemTimes)
	return command
}

func (c *cli) showItem() *cobra.Command {
	command := c.online("show ITEM", "Show a work item, and what can be done to it",
		func(ctx context.Context, server *client.Client, args []string) error {
			item, err := server.WorkItem(ctx, args[0])
			if err != nil {
				return err
			}
			return show(c, item, func(item api.WorkItem) {
				form := cmp.Or(item.Form, &model.Form{})
				c.facts("Item", item.ID, "Task", cmp.Or(item.Name, item.Node), "Status", string(item.Status),
					"Request", item.InstanceName, "Instance", item.InstanceID, "From", item.Starter,
					"Business key", item.BusinessKey,
					"For", peopleOf(item), "Opened", localTime(item.CreatedAt), "Due", dueOf(item), "Form", form.URL,
					"Fields", describeFields(form.Fields), "May change", describeFields(item.Editable),
					"Changed", describeChanges(item.Changes),
					"Closed", localTimeOf(item.ClosedAt), "By", item.By, "Outcome", string(item.Outcome), "Comment", item.Comment,
					"Actions", commas(item.Actions), "Return to", commas(item.ReturnTo))
			})
		})
	command.Aliases = []string{"get"}
	c.remote.addActingFlags(command.Flags())
	return command
}

func (c *cli) finish(use, short string, outcome model.Outcome) *cobra.Command {
	finish, files := api.Finish{Outcome: outcome}, localFiles{}
	command := c.changeCommand(use, short,
		func(ctx context.Context, server *client.Client, args []string) (api.Instance, error) {
			if err := c.attach(ctx, server, files, finish.Variables); err != nil {
				return api.Instance{}, err
			}
			return server.Finish(ctx, args[0], finish)
		})
	if outcome == model.Approve {
		command.Aliases = []string{"finish"}
	}
	commentFlag(command, &finish.Comment)
	variableFlags(command.Flags(), &finish.Variables)
	fileFlag(command.Flags(), files)
	choiceFlags(command.Flags(), &finish.Choices)
	return command
}

func (c *cli) handOver(
	use, short string, call func(*client.Client, context.Context, string, api.Handover) (api.Instance, error),
) *cobra.Command {
	var comment string
	command := c.changeCommand(use, short,
		func(ctx context.Context, server *client.Client, args []string) (api.Instance, error) {
			return call(server, ctx, args[0], api.Handover{To: args[1], Comment: comment})
		})
	commentFlag(command, &comment)
	return command
}
