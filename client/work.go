package client

import (
	"context"
	"log/slog"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/outside/worker"
)

// WorkOptions are all optional.
type WorkOptions struct {
	// Name is recorded with each job taken. The default is the job type.
	Name string
	// Concurrency is how many jobs run at once. The default is 8.
	Concurrency int
	// Lease is how long each job may take. The default is 5 minutes.
	Lease time.Duration
	// Logger hears of failed jobs and outages. The default is [slog.Default].
	Logger *slog.Logger
}

// Work does the jobs of one type until the context ends, then waits for its
// handlers and gives nil. It outlasts outages, and fails only if the server
// refuses to give it jobs: the token needs the role "worker".
//
// A handler's context ends with the job's lease, or with ctx. A panic counts as
// a failure. A handler that fails because ctx has ended uses up no attempt: its
// job comes again when the lease runs out.
func (c *Client) Work(ctx context.Context, jobType string, handler api.JobHandler, options WorkOptions) error {
	return worker.Run(ctx, c, jobType, handler, worker.Options(options))
}
