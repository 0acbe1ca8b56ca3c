// Package worker takes the jobs of one type from a service and hands them to a
// Go function. The embedded engine and the HTTP client share it.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/model"
)

const (
	pollWait     model.Duration = "30s"
	maxBatch                    = 1000
	longestPause                = 5 * time.Second
	// reportGrace is how long a finished job may take to be reported once the worker is stopping.
	reportGrace = 5 * time.Second
	// maxMessage keeps a failure's text well inside what an event may hold.
	maxMessage = 2000
)

// Options are all optional.
type Options struct {
	// Name is recorded with each job taken. The default is the job type.
	Name string
	// Concurrency is how many jobs run at once. The default is 8.
	Concurrency int
	// Lease is how long each job may take. The default is 5 minutes.
	Lease time.Duration
	// Logger hears of failed jobs and outages. The default is [slog.Default].
	Logger *slog.Logger
}

type worker struct {
	Options
	service api.Service
	jobType string
	handler api.JobHandler
	// busy holds one element for each job that is running or being asked for.
	busy chan struct{}
}

// Run works until the context ends, then waits for its handlers and gives nil.
// It outlasts outages, and fails only if the service refuses to give it jobs.
//
// A handler's context ends with the job's lease, or with ctx. A handler that
// fails because ctx has ended uses up no attempt: its job comes again when the
// lease runs out.
func Run(ctx context.Context, service api.Service, jobType string, handler api.JobHandler, options Options) error {
	if options.Concurrency < 0 || options.Lease < 0 {
		return api.InvalidRequest.Errorf(
			"a worker's concurrency and lease cannot be negative; leave them zero for the defaults",
		)
	}
	options.Name = cmp.Or(options.Name, jobType)
	options.Lease = cmp.Or(options.Lease, 5*time.Minute)
	options.Logger = cmp.Or(options.Logger, slog.Default()).With("jobType", jobType)
	w := &worker{options, service, jobType, handler, make(chan struct{}, cmp.Or(options.Concurrency, 8))}

	// One key cannot stand for many commands.
	ctx = api.WithIdempotencyKey(ctx, "")
	var running sync.WaitGroup
	defer running.Wait()
	for ctx.Err() == nil {
		room := w.reserve(ctx)
		jobs, err := w.activate(ctx, room)
		if err != nil && ctx.Err() == nil {
			return fmt.Errorf("take jobs of type %q: %w", jobType, err)
		}
		for range room - len(jobs) {
			<-w.busy
		}
		for _, job := range jobs {
			running.Go(func() {
				defer func() { <-w.busy }()
				w.do(ctx, job)
			})
		}
	}
	return nil
}

// reserve waits until a job can run, and says how many can. No job is leased only to queue here.
func (w *worker) reserve(ctx context.Context) (room int) {
	select {
	case w.busy <- struct{}{}:
	case <-ctx.Done():
		return 0
	}
	for room = 1; room < maxBatch && len(w.busy) < cap(w.busy); room++ {
		w.busy <- struct{}{}
	}
	return room
}

func (w *worker) activate(ctx context.Context, room int) (jobs []api.Job, err error) {
	if room == 0 {
		return nil, nil
	}
	request := api.ActivateJobs{
		Type: w.jobType, Worker: w.Name, Max: room, Lease: model.Duration(w.Lease.String()), Wait: pollWait,
	}
	err = w.retry(ctx, func() (err error) {
		jobs, err = w.service.ActivateJobs(ctx, request)
		return err
	})
	return jobs, err
}

func (w *worker) do(ctx context.Context, job api.Job) {
	// The lease is timed here, since the server's clock may differ from this one.
	leaseEnds := time.Now().Add(w.Lease)
	leased, cancel := context.WithDeadline(ctx, leaseEnds)
	defer cancel()
	variables, failure := w.call(leased, job)
	if failure != nil && ctx.Err() != nil {
		return
	}

	reporting, stop := context.WithDeadline(context.WithoutCancel(ctx), leaseEnds.Add(reportGrace))
	defer stop()
	defer context.AfterFunc(ctx, func() {
		select {
		case <-time.After(reportGrace):
			stop()
		case <-reporting.Done():
		}
	})()
	var err error
	if failure == nil {
		err = w.complete(reporting, job, variables)
	} else {
		err = w.fail(reporting, job, failure)
	}
	if err != nil {
		w.Logger.Warn("a job could not be reported", "job", job.ID, "error", err)
	}
}

func (w *worker) call(ctx context.Context, job api.Job) (variables model.Variables, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			w.Logger.Error("a job's handler panicked", "job", job.ID, "panic", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("the handler panicked: %v", cause)
		}
	}()
	return w.handler(ctx, job)
}

// complete reports a job's result.
func (w *worker) complete(ctx context.Context, job api.Job, variables model.Variables) error {
	err := w.retry(ctx, func() error {
		_, err := w.service.CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease, Variables: variables})
		return err
	})
	// A result that can never be stored must end in an incident, not run again for ever.
	if errors.Is(err, api.TooLarge) || errors.Is(err, api.InvalidRequest) || errors.Is(err, api.InvalidInput) {
		return w.fail(ctx, job, fmt.Errorf("the job's result was refused: %w", err))
	}
	return err
}

// fail reports why a job was not done.
func (w *worker) fail(ctx context.Context, job api.Job, cause error) error {
	report := api.FailJob{Lease: job.Lease, Message: cause.Error()}
	if thrown, ok := errors.AsType[*api.Thrown](cause); ok {
		report.Error, report.Message = thrown.Code, thrown.Message
	} else {
		w.Logger.Warn("a job failed", "job", job.ID, "attempt", job.Attempt, "error", cause)
	}
	report.Message = strings.ToValidUTF8(report.Message[:min(len(report.Message), maxMessage)], "")
	return w.retry(ctx, func() error {
		_, err := w.service.FailJob(ctx, job.ID, report)
		return err
	})
}

// retry repeats a call, with growing pauses, while its refusal may pass.
func (w *worker) retry(ctx context.Context, call func() error) error {
	var last error
	warn := sync.OnceFunc(func() {
		w.Logger.Warn("the engine did not take a worker's request; trying again", "error", last)
	})
	// The last refusal says more than that the context has ended.
	_ = retry.Until(ctx, retry.Pauses(longestPause), func() error {
		last = call()
		if !isTemporary(last) {
			return backoff.Permanent(last)
		}
		return last
	}, backoff.WithNotify(func(error, time.Duration) { warn() }))
	return last
}

func isTemporary(err error) bool {
	code := api.CodeOf(err)
	return code == api.Unavailable || code == api.TooManyRequests || code == api.Internal || code == api.Suspended
}
