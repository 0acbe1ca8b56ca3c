// Package people holds the use cases of users, tokens and signing in.
package people

import (
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Handler acts as one caller.
type Handler struct {
	Caller  *access.Caller
	Store   *repository.Store
	SignIns *SignIns
}
