package engine

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/flow"
	"github.com/flowledger/flowledger/internal/outside/worker"
)

// Register publishes definitions written in Go, in the order given, and runs
// their handlers until the engine closes. One whose model has not changed gets no new version.
func (e *Engine) Register(ctx context.Context, tenant string, definitions ...flow.Definition) error {
	for _, definition := range definitions {
		id := definition.Model.ID
		if id == "" {
			return api.InvalidRequest.Errorf(
				"a definition that is registered needs an id, or each start of the program would add another",
			)
		}
		source, err := json.MarshalIndent(definition.Model, "", "  ")
		if err == nil {
			_, err = e.Admin(tenant).SaveDraft(ctx,
				api.SaveDraft{File: api.File{Source: source, Format: "json"}, DefinitionID: id, Publish: true})
		}
		if err != nil {
			return fmt.Errorf("registering %q: %w", id, err)
		}
		for jobType, handler := range definition.Handlers {
			e.Work(tenant, jobType, handler)
		}
	}
	return nil
}

// Work does a tenant's jobs of one type in this process until the engine closes.
// A job may come again after a crash, and the handler may run for several at once.
func (e *Engine) Work(tenant, jobType string, handler api.JobHandler) {
	e.running.Go(func() {
		options := worker.Options{Name: "in-process", Concurrency: 16, Logger: e.store.Logger}
		if err := worker.Run(e.store.Life, e.Admin(tenant), jobType, handler, options); err != nil &&
			e.store.Life.Err() == nil {
			e.store.Logger.Error("a job handler has stopped", "type", jobType, "error", err)
		}
	})
}
