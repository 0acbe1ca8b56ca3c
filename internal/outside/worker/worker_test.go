package worker_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/outside/worker"
	"github.com/flowledger/flowledger/model"
)

// queue is a service with outages on demand, so that time can be faked. The
// client's tests run the worker against a real engine.
type queue struct {
	api.Service
	mutex           sync.Mutex
	waiting, leased int
	// refusals are given in turn, by the call that they name.
	refusals map[string][]error
	reports  []string
}

func (q *queue) refusal(call string) (err error) {
	if len(q.refusals[call]) > 0 {
		err, q.refusals[call] = q.refusals[call][0], q.refusals[call][1:]
	}
	return err
}

func (q *queue) ActivateJobs(ctx context.Context, request api.ActivateJobs) (jobs []api.Job, err error) {
	q.mutex.Lock()
	for err = q.refusal("activate"); err == nil && q.waiting > 0 && len(jobs) < request.Max; q.waiting-- {
		q.leased++
		jobs = append(jobs, api.Job{ID: strconv.Itoa(q.leased)})
	}
	q.mutex.Unlock()
	if err == nil && jobs == nil {
		<-ctx.Done()
		err = ctx.Err()
	}
	return jobs, err
}

func (q *queue) report(ctx context.Context, call, text string) (api.JobReceipt, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	err := errors.Join(ctx.Err(), q.refusal(call))
	if err == nil {
		q.reports = append(q.reports, call+" "+text)
	}
	return api.JobReceipt{}, err
}

func (q *queue) CompleteJob(ctx context.Context, _ string, result api.CompleteJob) (api.JobReceipt, error) {
	return q.report(ctx, "complete", fmt.Sprint(result.Variables))
}

func (q *queue) FailJob(ctx context.Context, _ string, failure api.FailJob) (api.JobReceipt, error) {
	return q.report(ctx, "fail", failure.Error+"/"+failure.Message)
}

// work runs a worker for an hour of fake time.
func work(t *testing.T, q *queue, options worker.Options, handler api.JobHandler) (err error) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		err = worker.Run(ctx, q, "pay", handler, options)
	})
	return err
}

func TestEachEndOfAHandlerIsReportedForWhatItIs(t *testing.T) {
	succeed := func(context.Context) error { return nil }
	outage := []error{api.Unavailable, api.TooManyRequests, api.Unavailable}
	for name, c := range map[string]struct {
		handle   func(context.Context) error
		lease    time.Duration
		refusals map[string][]error
		want     []string
	}{
		"a result": {handle: succeed, want: []string{"complete map[n:1]"}},
		"an error": {handle: func(context.Context) error { return errors.New("down") }, want: []string{"fail /down"}},
		"a throw": {handle: func(context.Context) error {
			return fmt.Errorf("pay: %w", &api.Thrown{Code: "NO_FUNDS", Message: "empty"})
		},
			want: []string{"fail NO_FUNDS/empty"}},
		"a panic": {
			handle: func(context.Context) error { panic("oops") }, want: []string{"fail /the handler panicked: oops"},
		},
		"a long error": {
			handle: func(context.Context) error { return errors.New(strings.Repeat("错", 5000)) },
			want:   []string{"fail /" + strings.Repeat("错", 666)},
		},
		"the lease runs out": {handle: func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
			want: []string{"fail /context deadline exceeded"}},
		"outages": {
			handle: succeed, refusals: map[string][]error{"activate": outage, "complete": outage},
			want: []string{"complete map[n:1]"},
		},
		"a result that is too large": {handle: succeed, refusals: map[string][]error{"complete": {api.TooLarge}},
			want: []string{"fail /the job's result was refused: too_large"}},
		"a lost lease": {handle: succeed, refusals: map[string][]error{"complete": {api.LeaseLost}}},
		"stopping uses no attempt": {
			lease: 2 * time.Hour, handle: func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
		},
		"stopping keeps work done": {
			lease: 2 * time.Hour, handle: func(ctx context.Context) error { <-ctx.Done(); return nil },
			want: []string{"complete map[n:1]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			q := &queue{waiting: 1, refusals: c.refusals}
			err := work(t, q, worker.Options{Lease: c.lease}, func(ctx context.Context, _ api.Job) (model.Variables, error) {
				return model.Variables{"n": 1}, c.handle(ctx)
			})
			if err != nil || !slices.Equal(q.reports, c.want) {
				t.Errorf("got %v and %q, want %q", err, q.reports, c.want)
			}
		})
	}
}

func TestNoMoreJobsAreLeasedThanCanRun(t *testing.T) {
	q, most := &queue{waiting: 20}, 0
	err := work(t, q, worker.Options{Concurrency: 3}, func(context.Context, api.Job) (model.Variables, error) {
		time.Sleep(time.Second)
		q.mutex.Lock()
		defer q.mutex.Unlock()
		most = max(most, q.leased-len(q.reports))
		return nil, nil
	})
	if err != nil || most != 3 || len(q.reports) != 20 {
		t.Errorf("got %v, %d jobs held at once and %d done", err, most, len(q.reports))
	}
}

func TestAWorkerWithoutTheRightStops(t *testing.T) {
	err := work(t, &queue{refusals: map[string][]error{"activate": {api.Forbidden}}}, worker.Options{}, nil)
	if !errors.Is(err, api.Forbidden) {
		t.Errorf("got %v", err)
	}
}

func TestAnOutageIsReportedWithoutALoggerBeingGiven(t *testing.T) {
	var said strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&said)
	err := work(t, &queue{refusals: map[string][]error{"activate": {api.Unavailable, api.Unavailable}}},
		worker.Options{}, nil)
	if err != nil || strings.Count(said.String(), "trying again") != 1 {
		t.Errorf("got %v and %q", err, &said)
	}
}
