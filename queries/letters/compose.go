package letters

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/notice"
	"github.com/flowledger/flowledger/queries/environment"
	"github.com/flowledger/flowledger/queries/visibility"
)

// staleAfter is how late a letter may still ask for something that is no longer its reader's to do.
const staleAfter = 5 * time.Minute

// Compose gives one person's letter about a notice, as the gate lets them see the request now. It gives nil if there
// is nothing to tell them.
func (o Office) Compose(ctx context.Context, tenant, to string, n *notice.Notice) (*Letter, error) {
	reader := o.People.Person(ctx, tenant, to, nil)
	if errors.Is(reader.Refusal, api.Forbidden) {
		return nil, nil // They have been disabled.
	}
	if reader.Refusal != nil {
		return nil, reader.Refusal
	}
	user, err := o.Store.Users.Recall(ctx, reader, to)
	if err != nil || !takesMail(user) {
		return nil, err
	}
	c := composer{
		ctx: ctx, notice: n, gate: visibility.Gate{Caller: reader, Store: o.Store, Views: o.Views},
		Letter: &Letter{Address: user.Email, Locale: user.Locale, InstanceID: n.Data.InstanceID},
	}
	err = c.compose()
	if errors.Is(err, api.NotFound) || err == nil && c.Kind == 0 {
		return nil, nil
	}
	return c.Letter, err
}

// composer writes one letter. It leaves the kind unset if there is none to send.
type composer struct {
	*Letter
	ctx    context.Context
	notice *notice.Notice
	gate   visibility.Gate
	view   visibility.View
}

func (c *composer) compose() (err error) {
	c.view, err = c.gate.Find(c.ctx, c.InstanceID)
	if err != nil {
		return err
	}
	c.Actor = c.name(c.notice.Data.Actor)
	request := c.view.Instance(c.ctx)
	c.summarise(request)
	if c.notice.Item != nil {
		return c.aboutItem()
	}
	if request.DefinitionID == "" {
		return instance.NotFound(c.InstanceID)
	}
	c.Title, c.Process, c.Starter = cmp.Or(request.Name, request.DefinitionName), request.DefinitionName,
		c.name(request.Starter)
	if added, isComment := c.notice.Fact.(*events.CommentAdded); isComment {
		c.Kind, c.Remark = Commented, remarkOf(c.Actor, added)
		return nil
	}
	if request.ParentID != "" {
		return nil // The starter made one request, and hears of that one's end.
	}
	c.Kind, c.Status, c.Outcome = Ended, api.Status(c.notice.Data.Status), c.notice.Data.Outcome
	if request.Cause != nil {
		c.Cause = request.Cause.Kind
	}
	c.Remark, err = c.lastRemark(c.InstanceID, maxDepth)
	return err
}

func (c *composer) summarise(request api.Instance) {
	for _, line := range request.Summary {
		value := Value{SummaryField: line}
		for _, field := range request.Fields {
			if field.Name == line.Name {
				value.Field = field
			}
		}
		c.Summary = append(c.Summary, value)
	}
}

func (c *composer) aboutItem() error {
	then, g := c.notice.Item, c.gate
	item, err := c.view.Item(c.ctx, then.Number, environment.Source{Caller: g.Caller, Store: g.Store, Views: g.Views})
	if err != nil {
		return err
	}
	c.Title, c.Process, c.Starter = cmp.Or(item.InstanceName, item.DefinitionName), item.DefinitionName,
		c.name(item.Starter)
	c.Step, c.Amendment = cmp.Or(item.Name, item.Node), item.Amendment
	if returned, isReturn := c.notice.Fact.(*events.WorkItemReturned); isReturn {
		c.Kind, c.Remark = Returned, Remark{By: c.Actor, Text: returned.Comment}
		if c.view.IsStart(returned.To) {
			c.Kind = Amend
		}
		return nil
	}
	onBehalfOf, asked := c.view.Asks(then)
	if !asked || c.notice.Skipped {
		c.copyIfNamed()
		return nil
	}
	isStale := g.Store.Now().Sub(c.notice.Timestamp) > staleAfter
	if isStale && !c.view.AsksAt(then.Visit) {
		return nil
	}
	c.Kind, c.ItemID, c.For, c.DueAt = c.kindOfAsking(), item.ID, c.name(onBehalfOf), item.DueAt
	return nil
}

// copyIfNamed spares someone the copy who is asked at the same task.
func (c *composer) copyIfNamed() {
	opened, isOpening := c.notice.Fact.(*events.WorkItemOpened)
	if isOpening && c.gate.Caller.Among(opened.CC) && !c.view.AsksAt(opened.Visit) {
		c.Kind = Copied
	}
}

func (c *composer) kindOfAsking() Kind {
	switch f := c.notice.Fact.(type) {
	case *events.WorkItemOpened:
		if c.view.IsStart(f.Node) {
			return 0 // The letter about the return has said so.
		}
		if added := c.notice.Item.Added; added != nil {
			c.Remark = Remark{By: c.Actor, Text: added.Comment}
			return Added
		}
		return Opened
	case *events.WorkItemsReminded:
		return Reminded
	case *events.WorkItemsOverdue:
		return Overdue
	case *events.WorkItemForwarded:
		c.Remark = Remark{By: c.Actor, Text: f.Comment}
	}
	return Passed
}

// name is the id of someone who has no name, or whose name cannot be read. It is empty for those who are no people.
func (c *composer) name(id string) string {
	if slices.Contains([]string{"", instance.SystemActor, instance.RootActor}, id) {
		return ""
	}
	user, err := c.gate.Store.Users.Recall(c.ctx, c.gate.Caller, id)
	if err != nil {
		return id
	}
	return cmp.Or(user.Name, id)
}
