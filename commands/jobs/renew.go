package jobs

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// RenewJob gives a worker more time. It is harmless to repeat, so it remembers no idempotency key.
func (h Handler) RenewJob(ctx context.Context, id string, renewal api.RenewJob) (api.JobLease, error) {
	of, lease, err := h.parseJob(id, renewal.Lease)
	if err != nil {
		return api.JobLease{}, err
	}
	length, err := parseLease(renewal.For)
	if err != nil {
		return api.JobLease{}, err
	}
	renew := instance.RenewJob{Lease: instance.Lease{Visit: lease.Visit, Hash: lease.Hash}, For: length}
	result, err := h.Executor.ExecuteWithKey(ctx, of, renew, repository.Idempotency{})
	if err != nil {
		return api.JobLease{}, err
	}
	return api.JobLease{LeaseEnds: result.State.JobVisit(lease.Visit).Job.FreeAt}, nil
}
