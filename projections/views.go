package projections

import (
	"context"
	"errors"
)

// ErrCheckpointMoved means that a space is not at the checkpoint expected. Nothing was written.
var ErrCheckpointMoved = errors.New("the checkpoint has moved")

// Space is one projector's part of a store: documents by key, one ordered set
// of index entries, and a checkpoint. Its name holds only letters, digits and
// hyphens. Keys, entries and checkpoints are any bytes.
type Space string

// next is where a space is rebuilt.
func (s Space) next() Space { return s + "-next" }

// Views stores read models. It is safe for concurrent use. It need not be
// durable, but whatever it loses, a space's contents and its checkpoint stay in
// step. Reads return the checkpoint as of the moment of reading, so that a
// store that was emptied or rewound is noticed. A space never written has "".
type Views interface {
	// Get returns a document, or nil, for each key. With no keys it reads just the checkpoint.
	Get(ctx context.Context, space Space, keys []string) (documents [][]byte, checkpoint string, err error)
	// Scan returns the entries of each range.
	Scan(ctx context.Context, space Space, ranges []Range) (entries [][]string, checkpoint string, err error)
	// Commit makes the changes and moves the checkpoint, all or nothing. It
	// fails with ErrCheckpointMoved unless the checkpoint is still the expected one.
	Commit(ctx context.Context, space Space, expected, next string, changes Changes) error
	// Replace gives a space the contents and checkpoint of another in one step,
	// and leaves that one empty. It fails with ErrCheckpointMoved unless the other is at the expected checkpoint.
	Replace(ctx context.Context, space, with Space, expected string) error
	// Clear empties a space.
	Clear(ctx context.Context, space Space) error
	// Scrub removes from the store's own files what has been deleted or overwritten, in all spaces but some.
	Scrub(ctx context.Context, spared []Space) error
	Close() error
}

// Range selects up to Limit entries e with From <= e < To, bytewise: the lowest
// first, or with Reverse the highest first.
type Range struct {
	From, To string
	Reverse  bool
	Limit    int
}

// Changes are absolute writes. No key or entry appears twice in them.
type Changes struct {
	Put    []Document
	Delete []string
	// Add and Remove are index entries.
	Add, Remove []string
}

// Document is a value under its key. The value is never empty.
type Document struct {
	Key   string
	Value []byte
}
