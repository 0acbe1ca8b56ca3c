package jobs

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/events/request"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/input"
)

// CompleteJob merges a worker's result.
func (h Handler) CompleteJob(ctx context.Context, id string, result api.CompleteJob) (api.JobReceipt, error) {
	of, lease, err := h.parseJob(id, result.Lease)
	if err != nil {
		return api.JobReceipt{}, err
	}
	variables, err := values.Normalize(result.Variables)
	if err != nil {
		return api.JobReceipt{}, err
	}
	if err := input.CheckName("the error code", result.Error); err != nil {
		return api.JobReceipt{}, err
	}
	held := instance.Lease{Visit: lease.Visit, Hash: lease.Hash}
	asked := request.CompleteJob{Lease: lease, Variables: variables, Error: result.Error, Message: result.Message}
	if result.Error != "" {
		throw := instance.FailJob{Lease: held, Error: result.Error, Message: result.Message, Variables: variables}
		return h.report(ctx, of, throw, asked)
	}
	return h.report(ctx, of, instance.CompleteJob{Lease: held, Variables: variables}, asked)
}

// FailJob uses up an attempt, or throws an error.
func (h Handler) FailJob(ctx context.Context, id string, failure api.FailJob) (api.JobReceipt, error) {
	of, lease, err := h.parseJob(id, failure.Lease)
	if err != nil {
		return api.JobReceipt{}, err
	}
	if err := input.CheckName("the error code", failure.Error); err != nil {
		return api.JobReceipt{}, err
	}
	fail := instance.FailJob{
		Lease: instance.Lease{Visit: lease.Visit, Hash: lease.Hash}, Message: failure.Message, Error: failure.Error,
	}
	return h.report(ctx, of, fail, request.FailJob{Lease: lease, Message: failure.Message, Error: failure.Error})
}

// parseJob takes a job's id apart, for a caller who may report on jobs.
func (h Handler) parseJob(id, token string) (instanceID string, lease request.Lease, err error) {
	if err := h.Caller.Require(api.RoleWorker, "report on jobs"); err != nil {
		return "", lease, err
	}
	instanceID, visit, ok := instance.SplitPartID[events.VisitID](id)
	if !ok {
		return "", lease, api.NotFound.Errorf("there is no job %q", id)
	}
	return instanceID, request.Lease{Visit: visit, Hash: access.HashSecret(token)}, nil
}

func (h Handler) report(
	ctx context.Context, instanceID string, command instance.Command, asked request.Request,
) (api.JobReceipt, error) {
	result, err := h.Executor.Execute(ctx, instanceID, command, asked)
	if err != nil {
		return api.JobReceipt{}, err
	}
	return h.Executor.Gate.JobReceipt(result.Snapshot), nil
}
