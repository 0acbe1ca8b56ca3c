package console

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
)

type healthPage struct {
	frame
	api.Health
	// Unready says why the server can take no work.
	Unready string
	// Stopped is nil if the lists cannot say.
	Stopped *stoppedRequests
	// Work is a page of what is parked. It is nil if the read models cannot say.
	Work *api.Page[parkedRow]
	// Cursor is that page's.
	Cursor string
}

// stoppedRequests are the first of those that a problem has stopped.
type stoppedRequests struct {
	Rows []stoppedRequest
	// More leads to the rest, if there are any.
	More string
}

type stoppedRequest struct {
	api.Instance
	Problem problem
}

const stoppedInPage = 10

// Verdict sums the page up.
func (p healthPage) Verdict() badge {
	switch {
	case p.Unready != "":
		return badge{phrase("Cannot take work"), "bad"}
	case p.Stopped == nil, p.Work == nil, len(p.Stopped.Rows) > 0, p.Stopped.More != "", p.Parked > 0,
		slices.ContainsFunc(p.Followers, func(f api.Follower) bool { return f.Error != "" }):
		return badge{phrase("health|Needs attention"), "warn"}
	}
	return badge{phrase("All is well"), "good"}
}

var followersWork = map[string]phrase{
	"catalog": phrase("Keeps the list of workflows"), "work": phrase("Keeps track of timers and jobs"),
	"people": phrase("Keeps the list of people"), "organisation": phrase("Keeps delegations, calendars and tables"),
	"connections": phrase("Keeps connections and their calls"), "uploads": phrase("Keeps track of uploads"),
	"journal": phrase("Keeps the audit"), "parked": phrase("Keeps the list of parked work"),
	"index": phrase("Keeps inboxes, search and reports"), "rebuild": phrase("Builds the lists anew"),
	"calls": phrase("Runs the workflows that others call"), "deletes": phrase("Finishes deletes"),
	"repins": phrase("Moves callers to new versions"), "runs": phrase("Carries long runs on"),
	"timers": phrase("Fires timers and deadlines"), "files": phrase("Removes expired uploads"),
	"unreadable": phrase("Parks damaged events"), "keeping": phrase("Keeps legal holds and retention periods"),
	"erasures": phrase("Finishes erasures"), "retention": phrase("Erases requests when their time is up"),
}

// Does says what a follower is for.
func (healthPage) Does(follower api.Follower) phrase {
	return cmp.Or(followersWork[follower.Name], phrase("Follows what happens"))
}

func (v *visit) showHealth() error {
	health, err := v.session.Health(v.ctx)
	if err != nil {
		return err
	}
	for i, follower := range health.Followers {
		if follower.Error != "" {
			health.Followers[i].Error = v.t("The server's log says why.")
		}
	}
	p := healthPage{frame: frame{template: "health", Title: v.t("Health"), Section: "/health"}, Health: health}
	v.reportFailedRetries()
	p.Cursor = v.paging().Cursor

	// This page tells why the stores are away or behind, so it must not wait for them.
	ctx, cancel := context.WithTimeout(v.ctx, 2*time.Second)
	defer cancel()
	readiness := make(chan error, 1)
	go func() { readiness <- v.gate.Ready(ctx) }()
	parked, err := v.session.Parked(ctx, v.paging())
	if api.CodeOf(err) == api.InvalidRequest {
		return err
	}
	if err == nil {
		p.Work = &api.Page[parkedRow]{Next: parked.Next}
		for _, work := range parked.Items {
			p.Work.Items = append(p.Work.Items, v.parkedRowOf(ctx, work))
		}
	}
	p.Stopped = v.stoppedRequests(ctx)
	if err := <-readiness; err != nil {
		p.Unready = v.t("The server's log says why.")
		if refusal, known := errors.AsType[*api.Error](err); known {
			p.Unready = v.retellFailure(refusal.Detail)
		}
	}
	return v.show(p)
}

// stoppedRequests also looks among those that are being undone, whose undo may have stopped after their end.
func (v *visit) stoppedRequests(ctx context.Context) *stoppedRequests {
	faulted, err := v.session.Instances(ctx,
		api.InstanceQuery{Paging: api.Paging{Limit: stoppedInPage}, Status: api.StatusFaulted})
	if err != nil {
		return nil
	}
	undoing, err := v.session.Instances(ctx, api.InstanceQuery{Undoing: true})
	if err != nil {
		return nil
	}
	stopped := &stoppedRequests{}
	if faulted.Next != "" {
		stopped.More = "/instances?status=" + string(api.StatusFaulted)
	} else if undoing.Next != "" {
		stopped.More = "/instances?status=" + undoingFilter
	}
	ended := slices.DeleteFunc(undoing.Items, func(i api.Instance) bool { return !hasEnded(i.Status) })
	for _, listed := range slices.Concat(faulted.Items, ended) {
		whole, err := v.session.Instance(ctx, listed.ID)
		if err != nil && !errors.Is(err, api.NotFound) {
			return nil
		}
		if len(whole.Incidents) == 0 {
			continue
		}
		m, err := v.modelOf(whole)
		if err != nil {
			return nil
		}
		stopped.Rows = append(stopped.Rows, stoppedRequest{whole, v.problemsOf(whole, m)[0]})
	}
	return stopped
}
