package console

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
)

type inboxPage struct {
	frame
	api.Page[api.WorkItem]
	View api.InboxView
	Bar  *filterBar
	// Left holds the items that were ticked, and could not be decided.
	Left []string
	// Withdrawn are the last few that were, which the first page of Done shows too.
	Withdrawn api.Page[api.WorkItem]
	me        string
	// Here is the list's own address, and Changes that of the stream which tells when it is out of date.
	Here, Changes string
}

// IsLeft reports whether an item is among those.
func (p inboxPage) IsLeft(id string) bool { return slices.Contains(p.Left, id) }

// Standing is what became of an item, as far as this list is concerned.
func (p inboxPage) Standing(item api.WorkItem) badge {
	switch {
	case p.View == api.InboxCC:
		return standingOfTask(item)
	case p.View == api.InboxDone && (item.Status != api.ItemFinished || item.By != p.me && item.OnBehalfOf != p.me):
		return badge{phrase("Forwarded"), "plain"}
	}
	return standingOf(item)
}

// StandsIn reports whether the visitor acts, or has acted, on an item as a delegate.
func (p inboxPage) StandsIn(item api.WorkItem) bool {
	return item.OnBehalfOf != "" && (p.View == api.InboxOpen || item.By == p.me)
}

func (v *visit) inboxQuery() (api.InboxQuery, *filterBar) {
	view := cmp.Or(api.InboxView(v.text("view")), api.InboxOpen)
	bar := filterBar{Starter: true, Sorts: []option{
		{"", v.t("Oldest first")}, {"-createdAt", v.t("Newest first")}, {"dueAt", v.t("Due soonest")},
	}}
	if view != api.InboxOpen {
		bar.Kept = []option{{"view", string(view)}}
		bar.Sorts = []option{{"", v.t("Newest first")}, {"createdAt", v.t("Oldest first")}}
	}
	b := v.filters(bar)
	return api.InboxQuery{
		Paging: v.paging(), View: view, DefinitionID: b.query.DefinitionID, Starter: b.query.Starter, Search: b.query.Search,
	}, b
}

func (v *visit) showInbox() error {
	query, bar := v.inboxQuery()
	p := inboxPage{
		frame: frame{template: "inbox", Title: v.t("Inbox"), Section: "/inbox"}, View: query.View, Bar: bar,
		Left: v.form["left"], Here: v.request.URL.RequestURI(), me: v.me.ID,
	}
	switch query.View {
	case api.InboxDone:
		p.Title, p.Section = v.t("Done"), "/inbox?view=done"
	case api.InboxCC:
		p.Title, p.Section = v.t("Copied to me"), "/inbox?view=cc"
	case api.InboxWithdrawn:
		p.Title, p.Section = v.t("Withdrawn or cancelled"), "/inbox?view=done"
	}
	err := v.search(bar, func() (err error) {
		query.Total = bar.Filtered()
		p.Page, err = v.session.Inbox(v.ctx, query)
		if err == nil && query.View == api.InboxDone && query.Cursor == "" {
			query.View, query.Limit = api.InboxWithdrawn, 3
			p.Withdrawn, err = v.session.Inbox(v.ctx, query)
		}
		return err
	})
	if err != nil {
		return err
	}
	if v.alert == nil {
		watched := maps.Clone(v.form)
		watched.Set("seen", digestOf(p.Page))
		p.Changes = "/inbox/changes?" + watched.Encode()
	}
	return v.show(p)
}

// digestOf changes whenever the list would look different.
func digestOf(items api.Page[api.WorkItem]) string {
	digest := sha256.New()
	for _, item := range items.Items {
		fmt.Fprintln(digest, item.ID, item.InstanceName, item.Status, item.Assignee, item.Overdue, item.Summary,
			item.InstanceStatus, item.TaskOutcome)
	}
	fmt.Fprintln(digest, items.Next != "")
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

const (
	// heartbeat keeps a stream open, and is how soon it notices a change of the person's groups or sign-in.
	heartbeat = 15 * time.Second
	// leastGap keeps a busy tenant from costing more than two reads a second for each open inbox.
	leastGap = 500 * time.Millisecond
)

// streamInboxChanges sends one event when the inbox is no longer the one seen,
// or cannot be read. It tells nothing of what changed, nor of others' work.
func (v *visit) streamInboxChanges() error {
	v.writer.Header().Set("Content-Type", "text/event-stream")
	v.writer.Header().Set("X-Accel-Buffering", "no")
	say := func(text string) bool {
		_, err := io.WriteString(v.writer, text+"\n\n")
		return err == nil && http.NewResponseController(v.writer).Flush() == nil
	}
	query, _ := v.inboxQuery()
	for {
		changed, gapPassed := v.session.WorkChanged(), time.After(leastGap)
		items, err := v.session.Inbox(v.ctx, query)
		if v.ctx.Err() != nil {
			return nil
		} else if err != nil || digestOf(items) != v.text("seen") {
			say("data: changed")
			return nil
		} else if !say(": unchanged") {
			return nil
		}
		select {
		case <-changed:
			<-gapPassed
		case <-time.After(heartbeat):
		case <-v.ctx.Done():
			return nil
		}
		if v.admit() != nil {
			say("data: changed")
			return nil
		}
	}
}
