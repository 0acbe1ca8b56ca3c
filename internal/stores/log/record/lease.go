package record

import (
	"errors"
	"time"
)

// ErrLockLost is what an append gets under a hold that may have passed to someone else.
var ErrLockLost = errors.New("the lock under which the command was decided has run out; send the command again")

// Lease is how long a lock of a shared log stays with a holder who does not give it back.
type Lease struct {
	// Use is how long the holder may work, and Grace how much longer its last append has to land.
	Use, Grace time.Duration
}

// DefaultLease is the same on all nodes: a waiter judges by its own.
var DefaultLease = Lease{Use: 15 * time.Second, Grace: 15 * time.Second}

// Whole is the time after which the lock may pass on.
func (l Lease) Whole() time.Duration { return l.Use + l.Grace }
