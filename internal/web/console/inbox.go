package console

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/flowledger/flowledger/api"
)

type inboxPage struct {
	frame
	api.Page[api.WorkItem]
	View api.InboxView
	// Changes is the address of the stream that tells when this page is out of date.
	Changes string
}

func (v *visit) inboxQuery() api.InboxQuery {
	return api.InboxQuery{Paging: v.paging(), View: cmp.Or(api.InboxView(v.text("view")), api.InboxOpen)}
}

func (v *visit) showInbox() error {
	query := v.inboxQuery()
	items, err := v.session.Inbox(v.ctx, query)
	if err != nil {
		return err
	}
	p := inboxPage{frame: frame{template: "inbox", Title: v.t("Inbox"), Section: "/inbox"}, Page: items, View: query.View}
	switch query.View {
	case api.InboxDone:
		p.Title, p.Section = v.t("Done"), "/inbox?view=done"
	case api.InboxCC:
		p.Title, p.Section = v.t("Copied to me"), "/inbox?view=cc"
	}
	p.Changes = "/inbox/changes?" + url.Values{
		"view": {string(query.View)}, "cursor": {query.Cursor}, "seen": {digestOf(items)},
	}.Encode()
	return v.show(p)
}

// digestOf changes whenever the list would look different.
func digestOf(items api.Page[api.WorkItem]) string {
	digest := sha256.New()
	for _, item := range items.Items {
		fmt.Fprintln(digest, item.ID, item.InstanceName, item.Status, item.Assignee, item.Overdue)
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
	for {
		changed, gapPassed := v.session.WorkChanged(), time.After(leastGap)
		items, err := v.session.Inbox(v.ctx, v.inboxQuery())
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
