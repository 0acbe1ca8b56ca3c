package demo

import (
	"context"
	"fmt"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/outside/worker"
	"github.com/flowledger/flowledger/model"
)

// Work plays the warehouse for the order's job, until the context ends.
func Work(ctx context.Context, engine Engine) error {
	return worker.Run(ctx, engine.Admin(Tenant), "reserve-stock", reserveStock, worker.Options{})
}

func reserveStock(_ context.Context, job api.Job) (model.Variables, error) {
	const inStock = 50
	if quantity, _ := job.Inputs["quantity"].(int); quantity > inStock {
		return nil, &api.Thrown{Code: "OUT_OF_STOCK", Message: fmt.Sprintf("only %d are in stock", inStock)}
	}
	return model.Variables{"shelf": "A1"}, nil
}
