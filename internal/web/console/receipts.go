package console

import (
	"sync"
	"time"

	"github.com/flowledger/flowledger/internal/base/locks"
)

const (
	mostReceipts = 10_000
	// A page may hold a secret, so it is kept only for the second click, whose browser has dropped the first answer.
	mostPagesKept, pageLife = 64, 30 * time.Second
)

// receipt is how a form that took effect was answered.
type receipt struct {
	digest, address string
	at              time.Time
	// page is nil if the answer was a redirect.
	page *layout
}

// receipts are this node's latest, by the name of their sending.
type receipts struct {
	turns locks.Table

	mu     sync.Mutex
	byName map[string]*receipt
	// names and withPages have the oldest first.
	names     []string
	withPages []*receipt
}

func newReceipts() *receipts { return &receipts{byName: map[string]*receipt{}} }

func (r *receipts) find(name string, now time.Time) (receipt, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.withPages) > mostPagesKept || len(r.withPages) > 0 && now.Sub(r.withPages[0].at) > pageLife {
		r.withPages[0].page, r.withPages = nil, r.withPages[1:]
	}
	found, exists := r.byName[name]
	if !exists {
		return receipt{}, false
	}
	return *found, true
}

func (r *receipts) add(name string, added receipt) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byName[name], r.names = &added, append(r.names, name)
	if added.page != nil {
		r.withPages = append(r.withPages, &added)
	}
	if len(r.names) > mostReceipts {
		delete(r.byName, r.names[0])
		r.names = r.names[1:]
	}
}
