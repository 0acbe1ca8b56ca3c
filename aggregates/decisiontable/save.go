package decisiontable

import (
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Save creates or replaces the table from the rows of a spreadsheet. Every cell is checked first, and saving the same
// changes nothing.
func (s *State) Save(rows []values.Row) ([]events.Fact, error) {
	if err := values.CheckID("a decision table's id", s.ID); err != nil {
		return nil, err
	}
	saved, err := read(rows)
	if err != nil {
		return nil, err
	}
	if reflect.DeepEqual(saved, s.Saved) {
		return nil, nil
	}
	return []events.Fact{saved}, nil
}

// ETag changes whenever a table's content does. That of the zero table stands for one that does not exist.
func ETag(table api.DecisionTable) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q", table.Columns, table.Rows)))
}

// Replace is Save, refused unless the table still has the ETag, if one is given.
func (s *State) Replace(rows []values.Row, etag string) ([]events.Fact, error) {
	facts, err := s.Save(rows)
	if len(facts) == 0 || etag == "" {
		return facts, err
	}
	var current api.DecisionTable
	if s.Table != nil {
		current = s.Present()
	}
	if etag != ETag(current) {
		return nil, api.Stale.Errorf("the decision table has changed since it was read; read it again")
	}
	return facts, nil
}

func read(rows []values.Row) (*events.DecisionTableSaved, error) {
	var faults values.RowFaults
	rows = withoutTitle(rows)
	switch {
	case len(rows) == 0:
		faults.Add(1, "the file is empty; give it a row of column names, and a row for each rule")
		return nil, faults.Err()
	case len(rows)-1 > MaxRows || len(rows[0].Cells) > MaxColumns:
		return nil, api.TooLarge.Errorf("a decision table may have %d rules and %d columns; split it", MaxRows, MaxColumns)
	}
	header, rules := rows[0], rows[1:]
	saved := &events.DecisionTableSaved{}
	var places []int
	for place, name := range header.Cells {
		if name != "" {
			saved.Columns, places = append(saved.Columns, withoutApostrophe(name)), append(places, place)
		}
	}
	table, err := newTable(saved.Columns)
	if err != nil {
		faults.Add(header.Number, "%v", err)
		return nil, faults.Err()
	}
	if len(rules) == 0 {
		faults.Add(header.Number, "no rule follows the column names; add a row for each")
	}
	size := sizeOf(saved.Columns)
	for _, rule := range rules {
		cells := make([]string, len(places))
		for i, place := range places {
			cells[i] = withoutApostrophe(rule.Cell(place))
		}
		size += sizeOf(cells)
		if size > MaxBytes {
			return nil, api.TooLarge.Errorf("a decision table may hold %d KiB of text; split it", MaxBytes>>10)
		}
		if stray := strayCell(header, rule); stray != "" {
			faults.Add(rule.Number,
				"%.60q is in a column that has no name; name it, or in CSV put quotes around a cell that holds commas", stray)
			continue
		}
		for _, fault := range table.addRow(saved.Columns, cells) {
			faults.Add(rule.Number, "%s", fault)
		}
		saved.Rows = append(saved.Rows, cells)
	}
	return saved, faults.Err()
}

// withoutTitle drops the lines of one cell above the names of the columns.
func withoutTitle(rows []values.Row) []values.Row {
	for i, row := range rows {
		last := withoutApostrophe(row.Cell(len(row.Cells) - 1))
		if _, isResult := ResultName(last); isResult || strings.Join(row.Cells, "") != last {
			return rows[i:]
		}
	}
	return rows
}

// withoutApostrophe undoes what keeps a spreadsheet from taking a cell for a formula, where that got into the file.
func withoutApostrophe(cell string) string {
	if strings.HasPrefix(cell, "'=") {
		return cell[1:]
	}
	return cell
}

func strayCell(header, rule values.Row) string {
	for place, cell := range rule.Cells {
		if cell != "" && header.Cell(place) == "" {
			return cell
		}
	}
	return ""
}

// sizeOf is what cells take in the log.
func sizeOf(cells []string) int {
	size := len("[],")
	for _, cell := range cells {
		size += values.Size(cell) + len(",")
	}
	return size
}

// Present is a table that exists, as callers see it.
func (s *State) Present() api.DecisionTable {
	shown := api.DecisionTable{
		ID:        s.ID,
		Columns:   slices.Clone(s.Saved.Columns),
		Rules:     len(s.Saved.Rows),
		UpdatedAt: s.UpdatedAt,
		UpdatedBy: s.UpdatedBy,
	}
	for _, cells := range s.Saved.Rows {
		shown.Rows = append(shown.Rows, slices.Clone(cells))
	}
	return shown
}
