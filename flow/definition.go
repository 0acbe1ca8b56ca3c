// Package flow builds workflow definitions in Go.
package flow

import (
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// Definition is a model together with the handlers of its services.
type Definition struct {
	Model model.Model
	// Handlers holds the handler of each job type.
	Handlers map[string]api.JobHandler
}
