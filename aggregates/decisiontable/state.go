package decisiontable

import (
	"time"

	"github.com/flowledger/flowledger/aggregates"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// State is one table's stream.
type State struct {
	ID string
	// Saved and Table are nil if it does not exist.
	Saved     *events.DecisionTableSaved
	Table     *Table
	UpdatedAt time.Time
	UpdatedBy string
	// Changes counts its events.
	Changes int
}

// New is a table before its first event.
func New(id string) *State { return &State{ID: id} }

// Clone is a copy to which facts can be applied.
func (s *State) Clone() *State { return new(*s) }

// Weight is roughly the memory that the state takes, in bytes.
func (s *State) Weight() int {
	if s.Table == nil {
		return 256
	}
	return 1024 + 64*s.Table.size
}

// Apply folds one fact into the state. It fails only for a fact that is not a table's.
func (s *State) Apply(fact events.Fact, at time.Time, actor string) error {
	switch f := fact.(type) {
	case *events.DecisionTableSaved:
		s.Saved, s.Table, s.UpdatedAt, s.UpdatedBy = f, compile(f), at, actor
	case *events.DecisionTableDeleted:
		s.Saved, s.Table = nil, nil
	default:
		return &aggregates.UnknownFactError{Kind: events.KindDecisionTable, ID: s.ID, Fact: fact}
	}
	s.Changes++
	return nil
}

// compile gives nil for a table that Save would have refused, which then counts as missing and can be saved anew.
func compile(saved *events.DecisionTableSaved) *Table {
	table, err := newTable(saved.Columns)
	if err != nil {
		return nil
	}
	for _, cells := range saved.Rows {
		if len(cells) != len(saved.Columns) || table.addRow(saved.Columns, cells) != nil {
			return nil
		}
	}
	return table
}

// NotFound is the refusal for a table that does not exist.
func NotFound(id string) error { return api.NotFound.Errorf("there is no decision table %q", id) }

// Delete removes the table.
func (s *State) Delete() ([]events.Fact, error) {
	if s.Saved == nil {
		return nil, NotFound(s.ID)
	}
	return []events.Fact{&events.DecisionTableDeleted{}}, nil
}
