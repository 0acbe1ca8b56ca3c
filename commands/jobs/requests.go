package jobs

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
)

// Requests is what the server's own worker does with the jobs that are requests. No caller can reach it.
type Requests struct{ handler Handler }

// RequestsOf acts as the handler's caller.
func RequestsOf(h Handler) Requests { return Requests{h} }

// Activate leases some of a connection's requests, each for its timeout and the time to record how it went. It waits
// a while for the first, or until patience ends.
func (r Requests) Activate(ctx, patience context.Context, connection string, most int) ([]api.Job, error) {
	return r.handler.activate(ctx, patience,
		api.ActivateJobs{Type: graph.RequestJob(connection), Worker: "Flowledger", Max: most, Lease: "5s", Wait: "1m"})
}

// Answer ends an attempt. Repeating it is refused, since the lease is then over.
func (r Requests) Answer(ctx context.Context, job api.Job, response instance.Response) error {
	of, lease, err := r.handler.parseJob(job.ID, job.Lease)
	if err != nil {
		return err
	}
	answer := instance.AnswerJob{Lease: instance.Lease{Visit: lease.Visit, Hash: lease.Hash}, Response: response}
	return r.handler.Executor.ExecuteIfExists(ctx, of, answer)
}
