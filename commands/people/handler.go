// Package people holds the use cases of users, tokens and signing in.
package people

import (
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
	"github.com/flowledger/flowledger/projections/readmodels"
)

// Handler acts as one caller.
type Handler struct {
	Caller  *access.Caller
	Store   *repository.Store
	Views   *readmodels.ReadModels
	SignIns *SignIns
}
