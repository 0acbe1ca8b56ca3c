package client

import (
	"context"

	"github.com/flowledger/flowledger/api"
)

// ActivateJobs implements [api.Service].
func (c *Client) ActivateJobs(ctx context.Context, request api.ActivateJobs) ([]api.Job, error) {
	return postForList[api.Job](ctx, c, at("/v1/jobs/activate"), request)
}

// RenewJob implements [api.Service].
func (c *Client) RenewJob(ctx context.Context, id string, renewal api.RenewJob) (api.JobLease, error) {
	return post[api.JobLease](ctx, c, at("/v1/jobs/%s/renew", id), renewal)
}

// CompleteJob implements [api.Service].
func (c *Client) CompleteJob(ctx context.Context, id string, result api.CompleteJob) (api.JobReceipt, error) {
	return post[api.JobReceipt](ctx, c, at("/v1/jobs/%s/complete", id), result)
}

// FailJob implements [api.Service].
func (c *Client) FailJob(ctx context.Context, id string, failure api.FailJob) (api.JobReceipt, error) {
	return post[api.JobReceipt](ctx, c, at("/v1/jobs/%s/fail", id), failure)
}
