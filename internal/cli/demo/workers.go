package demo

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/outside/worker"
	"github.com/flowledger/flowledger/model"
)

// Work plays the bank and the warehouse for the examples' jobs, until the context ends.
func Work(ctx context.Context, engine Engine) error {
	workers, ctx := errgroup.WithContext(ctx)
	for jobType, handler := range map[string]api.JobHandler{"pay": pay, "reserve-stock": reserveStock} {
		workers.Go(func() error { return worker.Run(ctx, engine.Admin(Tenant), jobType, handler, worker.Options{}) })
	}
	return workers.Wait()
}

func pay(_ context.Context, job api.Job) (model.Variables, error) {
	return model.Variables{"payment": "P-" + job.InstanceID}, nil
}

func reserveStock(_ context.Context, job api.Job) (model.Variables, error) {
	const inStock = 50
	if quantity, _ := job.Inputs["quantity"].(int); quantity > inStock {
		return nil, &api.Thrown{Code: "OUT_OF_STOCK", Message: fmt.Sprintf("only %d are in stock", inStock)}
	}
	return model.Variables{"shelf": "A1"}, nil
}
