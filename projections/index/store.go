// Package index is the read model of lists, search, totals and reports. It lives in SQL, and nothing that the engine
// needs in order to move depends on it.
//
// Its rows are made from the same state that commands decide on, once for each instance and batch.
package index

import (
	"context"

	"github.com/flowledger/flowledger/projections"
)

// Store keeps sets of [Tables], one for each space. It is safe for concurrent use. It need not be durable, but
// whatever it loses, a space's rows and its checkpoint stay in step.
type Store interface {
	// Checkpoint is "" for a space never written.
	Checkpoint(ctx context.Context, space projections.Space) (string, error)
	// Commit makes the changes and moves the checkpoint, all or nothing. It fails with
	// projections.ErrCheckpointMoved unless the checkpoint is still the expected one.
	Commit(ctx context.Context, space projections.Space, expected, next string, changes Changes) error
	// Read gives a space as of one moment, until read returns. If the space is replaced or cleared meanwhile, a query
	// may fail with projections.ErrRewound.
	Read(ctx context.Context, space projections.Space, read func(checkpoint string, query Query) error) error
	// Replace and Clear are those of projections.Views.
	Replace(ctx context.Context, space, with projections.Space, expected string) error
	Clear(ctx context.Context, space projections.Space) error
	// Scrub removes from the store's own files what has been deleted or overwritten.
	Scrub(ctx context.Context) error
	Close() error
}

// Query runs a statement. For each row it fills into, and calls each if that is not nil. A space never written has
// no rows at all.
type Query func(statement SQL, into []any, each func() error) error

// Changes are by table.
type Changes map[*Table]*Change

// Change is applied in the order of its fields.
type Change struct {
	// Clear holds values of the table's Owner, whose rows all go.
	Clear []any
	// Delete holds keys, and Put whole rows, each key at most once.
	Delete, Put []Row
	// Add holds whole rows whose keys are new.
	Add []Row
}

// Row holds an int64, a string or a []byte for each column, or nil.
type Row []any

func (c Changes) of(table *Table) *Change {
	if c[table] == nil {
		c[table] = &Change{}
	}
	return c[table]
}

func (c Changes) put(table *Table, row ...any) { c.of(table).Put = append(c.of(table).Put, row) }

func (c Changes) delete(table *Table, key ...any) {
	c.of(table).Delete = append(c.of(table).Delete, key)
}

func (c Changes) clear(owner any, tables ...*Table) {
	for _, table := range tables {
		c.of(table).Clear = append(c.of(table).Clear, owner)
	}
}

// Table describes one. The names are the index's own, never a user's.
type Table struct {
	Name string
	// Columns begin with the KeyColumns that are its primary key.
	Columns    []Column
	KeyColumns int
	// Owner is the column by which rows are cleared. It is the first of the key or of an index.
	Owner   string
	Indexes []Lookup
	// Spread is that of the primary key.
	Spread Spread
}

// Column is one of a table.
type Column struct {
	Name string
	Type Type
	Keep Keep
}

// Type is what a column holds.
type Type int

// The types. Text is for ids, and Bytes for whatever else users write; both compare bytewise.
const (
	Integer Type = iota
	Text
	Bytes
)

// Keep says which value a column keeps when its row is put again.
type Keep int

// The ways to keep.
const (
	Latest Keep = iota
	First
	Least
	Greatest
)

// Lookup is an index on some columns, perhaps only of the rows for which Where holds.
type Lookup struct {
	Columns, Where string
	Spread         Spread
}

// Spread is for a store that does not gather statistics: the rows in a large installation, and then how many of them
// share the first column, the first two, and so on.
type Spread string
