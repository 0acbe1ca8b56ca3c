// Package audit answers questions about the log itself: histories, the event feed, what-ifs, seals and backups.
package audit

import (
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
	"github.com/flowledger/flowledger/queries/environment"
	"github.com/flowledger/flowledger/queries/validation"
	"github.com/flowledger/flowledger/queries/visibility"
)

// Handler answers one caller.
type Handler struct {
	Caller      *access.Caller
	Store       *repository.Store
	Views       *readmodels.ReadModels
	Gate        visibility.Gate
	Checker     validation.Checker
	Environment environment.Source
	Auditor     Auditor
}
