package jobs

import (
	"cmp"
	"context"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/input"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/model"
)

const (
	defaultLease = "5m"
	maxWait      = time.Minute
)

// ActivateJobs leases jobs, and waits for some if asked to: on events, and on the clock only for a back-off or a
// lease to end.
func (h Handler) ActivateJobs(ctx context.Context, asked api.ActivateJobs) ([]api.Job, error) {
	if err := h.Caller.Require(api.RoleWorker, "take jobs"); err != nil {
		return nil, err
	}
	if asked.WithVariables {
		if err := h.Caller.Require(api.RoleAuditor, "take jobs with their variables"); err != nil {
			return nil, err
		}
	}
	if _, reserved := graph.ConnectionOf(asked.Type); reserved {
		return nil, api.InvalidRequest.Errorf("the server works jobs of the type %.150q itself", asked.Type)
	}
	return h.activate(ctx, ctx, asked)
}

// activate stops waiting when patience ends, which unlike the end of ctx loses no lease that is being taken.
func (h Handler) activate(ctx, patience context.Context, asked api.ActivateJobs) ([]api.Job, error) {
	p, wait, err := h.newPoll(asked)
	if err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(patience, wait)
	defer cancel()
	signals, tenant := h.Executor.Signals, h.Caller.Tenant
	for {
		lastLook := waiting.Err() != nil
		ofType, ofAny := signals.Jobs(tenant, asked.Type).Next(), signals.Jobs(tenant, "").Next()
		next, err := p.leaseWhatIsFree(ctx)
		if len(p.jobs) > 0 || err == nil && lastLook {
			return p.jobs, nil
		}
		if err != nil {
			return nil, err
		}
		due, stop := make(chan struct{}), func() {}
		if !next.IsZero() {
			stop = h.Store.Clock.WakeAt(next, func() { close(due) })
		}
		select {
		case <-ofType:
		case <-ofAny:
		case <-due:
		case <-waiting.Done():
			err = ctx.Err()
		case <-h.Store.Life.Done():
			err = api.Unavailable.Errorf("the engine is closing")
		}
		stop()
		if err != nil {
			return nil, err
		}
	}
}

func (h Handler) newPoll(asked api.ActivateJobs) (p *poll, wait time.Duration, err error) {
	lease, err := parseLease(asked.Lease)
	if err != nil {
		return nil, 0, err
	}
	wait, err = schedule.ParseDuration(cmp.Or(asked.Wait, "0s"))
	switch {
	case err != nil:
		return nil, 0, api.InvalidRequest.Errorf("wait: %v", err)
	case asked.Type == "":
		return nil, 0, api.InvalidRequest.Errorf("give the type of job that the worker does")
	case asked.Max < 0 || asked.Max > paging.MaxLimit:
		return nil, 0, api.InvalidRequest.Errorf("max is %d; it must be from 1 to %d", asked.Max, paging.MaxLimit)
	}
	if err := input.CheckName("the worker's name", asked.Worker); err != nil {
		return nil, 0, err
	}
	activate := instance.ActivateJob{Type: asked.Type, Worker: asked.Worker, For: lease}
	p = &poll{Handler: h, activate: activate, most: max(asked.Max, 1), withVariables: asked.WithVariables}
	p.jobs = []api.Job{}
	return p, min(wait, maxWait), nil
}

func parseLease(written model.Duration) (time.Duration, error) {
	lease, err := schedule.ParseDuration(cmp.Or(written, defaultLease))
	if err != nil || lease == 0 {
		return 0, api.InvalidRequest.Errorf("the lease %.40q is not a duration such as 30s or PT5M", written)
	}
	return lease, nil
}
