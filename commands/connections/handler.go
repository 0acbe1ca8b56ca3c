// Package connections holds the changes to connections, and makes the requests that go through them.
package connections

import (
	"sync/atomic"

	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/repository"
)

// Handler acts as one caller.
type Handler struct {
	Caller *access.Caller
	Store  *repository.Store
	Counts *Counts
}

// Counts are of the attempts that one node has made for instances.
type Counts struct {
	// ByClass is indexed by the first digit of the status, with zero for no answer.
	ByClass  [6]atomic.Uint64
	InFlight atomic.Int64
}
