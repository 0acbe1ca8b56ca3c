package commands

import (
	"cmp"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/projections"
)

const (
	defaultLease = "5m"
	maxWait      = time.Minute
)

// ActivateJobs leases jobs, and waits for some if asked to: on events, and on the clock only for a back-off or a
// lease to end.
func (s *Session) ActivateJobs(ctx context.Context, request api.ActivateJobs) ([]api.Job, error) {
	if err := s.require(api.RoleWorker, "take jobs"); err != nil {
		return nil, err
	}
	poll, wait, err := s.newPoll(request)
	if err != nil {
		return nil, err
	}
	patience := time.NewTimer(wait)
	defer patience.Stop()
	in := events.KindInstance.Stream(s.tenant, "")
	for {
		ofType, ofAny := s.engine.jobSignal(in, request.Type).Next(), s.engine.jobSignal(in, "").Next()
		next, err := poll.take(ctx)
		if len(poll.jobs) > 0 || err == nil && wait == 0 {
			return poll.jobs, nil
		} else if err != nil {
			return nil, err
		}
		due, stop := make(chan struct{}), func() {}
		if !next.IsZero() {
			stop = s.engine.Clock.WakeAt(next, func() { close(due) })
		}
		select {
		case <-ofType:
		case <-ofAny:
		case <-due:
		case <-patience.C:
			wait = 0
		case <-s.engine.life.Done():
			err = api.Unavailable.Errorf("the engine is closing")
		case <-ctx.Done():
			err = ctx.Err()
		}
		stop()
		if err != nil {
			return nil, err
		}
	}
}

// poll is one request for jobs.
type poll struct {
	*Session
	lease instance.ActivateJob
	most  int

	mu   sync.Mutex
	jobs []api.Job
}

func (s *Session) newPoll(request api.ActivateJobs) (*poll, time.Duration, error) {
	lease, err := schedule.ParseDuration(cmp.Or(request.Lease, defaultLease))
	if err != nil || lease == 0 {
		return nil, 0, api.InvalidRequest.Errorf("the lease %.40q is not a duration such as 30s or PT5M", request.Lease)
	}
	wait, err := schedule.ParseDuration(cmp.Or(request.Wait, "0s"))
	switch {
	case err != nil:
		return nil, 0, api.InvalidRequest.Errorf("wait: %v", err)
	case request.Type == "":
		return nil, 0, api.InvalidRequest.Errorf("give the type of job that the worker does")
	case request.Max < 0 || request.Max > projections.MaxLimit:
		return nil, 0, api.InvalidRequest.Errorf("max is %d; it must be from 1 to %d", request.Max, projections.MaxLimit)
	}
	p := &poll{
		Session: s, most: max(request.Max, 1), jobs: []api.Job{},
		lease: instance.ActivateJob{Type: request.Type, Worker: request.Worker, For: lease},
	}
	return p, min(wait, maxWait), checkText("the worker's name", request.Worker, maxNameBytes)
}

// take leases what is free, and otherwise says when to look again.
func (p *poll) take(ctx context.Context) (next time.Time, err error) {
	views, now := p.views(), p.engine.now()
	for paging := (api.Paging{Limit: min(p.most+atOnce, projections.MaxLimit)}); ; {
		page, err := views.Jobs(ctx, p.lease.Type, paging)
		if err != nil {
			return next, err
		}
		free := page.Items
		for i, job := range free {
			if job.At.After(now) {
				free, next, page.Next = free[:i], job.At, ""
				break
			}
		}
		for len(free) > 0 && len(p.jobs) < p.most && err == nil {
			free, err = p.leaseSome(ctx, free)
		}
		paging.Cursor = page.Next
		if err != nil || len(p.jobs) == p.most || page.Next == "" {
			return next, err
		}
	}
}

// leaseSome tries for as many jobs as are still wanted, passing over those that another request here is after, and
// returns the rest.
func (p *poll) leaseSome(
	ctx context.Context, free []projections.Due[projections.Waiter],
) ([]projections.Due[projections.Waiter], error) {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for wanted := p.most - len(p.jobs); wanted > 0 && len(free) > 0; free = free[1:] {
		job := free[0].What
		if _, taken := p.engine.leasing.LoadOrStore(job, true); taken {
			continue
		}
		wanted--
		group.Go(func() error {
			err := p.leaseOne(ctx, job)
			p.engine.leasing.Delete(job)
			if err != nil {
				// Those who passed it over must look again.
				p.engine.jobSignal(events.KindInstance.Stream(p.tenant, ""), p.lease.Type).Notify()
			}
			return err
		})
	}
	return free, group.Wait()
}

func (p *poll) leaseOne(ctx context.Context, at projections.Waiter) error {
	token, activate := rand.Text(), p.lease
	activate.Visit, activate.LeaseHash = at.Visit, hashSecret(token)
	done, err := p.run(ctx, at.InstanceID, activate, idempotency{})
	if err != nil || len(done.facts) == 0 {
		return except(err, api.NotFound)
	}
	visit := done.state.Visit(at.Visit)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.jobs = append(p.jobs, api.Job{
		ID: instance.PartID(at.InstanceID, at.Visit), Lease: token, LeaseEnds: visit.Job.FreeAt, Type: activate.Type,
		InstanceID: at.InstanceID, Node: visit.Node, Inputs: values.Clone(visit.Job.Inputs), Attempt: visit.Job.Failures + 1,
	})
	return nil
}

func (s *Session) job(id, token string) (string, instance.Lease, error) {
	of, visit, ok := instance.SplitPartID[events.VisitID](id)
	err := s.require(api.RoleWorker, "report on jobs")
	if err == nil && !ok {
		err = api.NotFound.Errorf("there is no job %q", id)
	}
	return of, instance.Lease{Visit: visit, Hash: hashSecret(token)}, err
}

// CompleteJob merges a worker's result.
func (s *Session) CompleteJob(ctx context.Context, id string, result api.CompleteJob) (api.JobReceipt, error) {
	of, lease, refused := s.job(id, result.Lease)
	variables, err := values.Normalize(result.Variables)
	return receiptOf(s.runOnce(ctx, of, instance.CompleteJob{Lease: lease, Variables: variables}, cmp.Or(refused, err)))
}

// FailJob uses up an attempt, or throws an error.
func (s *Session) FailJob(ctx context.Context, id string, failure api.FailJob) (api.JobReceipt, error) {
	of, lease, err := s.job(id, failure.Lease)
	return receiptOf(s.runOnce(ctx, of, instance.FailJob{Lease: lease, Message: failure.Message, Error: failure.Error},
		cmp.Or(err, checkText("the error code", failure.Error, maxNameBytes))))
}

func receiptOf(done result[*instance.State], err error) (api.JobReceipt, error) {
	if err != nil {
		return api.JobReceipt{}, err
	}
	return api.JobReceipt{InstanceID: done.state.ID, Status: done.state.Status()}, nil
}
