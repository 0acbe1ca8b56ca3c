package form

import (
	"fmt"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/api"
)

// MaxRows bounds a table.
const MaxRows = 10_000

// rows checks a table, and gives it with its computed cells and without those that do not apply.
func (s *sheet) rows(f *field, value any) (held any, fits bool) {
	given, isList := value.([]any)
	if !isList {
		s.wrongType(f, "a list of rows", value)
		return nil, false
	}
	if len(given) > MaxRows {
		s.fault(f, api.FaultMax, "may have at most %d rows", MaxRows)
		s.mark(f.Name, unsettled)
		return nil, false
	}
	rows, trusted := slices.Clone(given), s.isTrusted(f)
	for i := 0; i < len(rows) && len(s.Faults) < MaxFaults; i++ {
		cells, isRow := rows[i].(map[string]any)
		if !isRow {
			s.report(f.Name, Fault{
				Field: fmt.Sprintf("%s[%d]", f.Name, i), Code: api.FaultType,
				Message: "must be a row, which is an object of the table's columns",
			})
			s.mark(f.Name, doubtful)
			continue
		}
		row := sheet{filling: s.filling, form: f.columns, given: cells, outer: s, table: f.Name, row: i, trusted: trusted}
		row.refuseOtherColumns()
		row.fill()
		if len(row.states) > 0 {
			s.mark(f.Name, doubtful)
		}
		rows[i] = row.cells()
	}
	return rows, true
}

func (s *sheet) refuseOtherColumns() {
	var others []string
	for name := range s.given {
		if !s.form.Has(name) {
			others = append(others, name)
		}
	}
	slices.Sort(others)
	for _, name := range others {
		s.report(name, Fault{Field: s.path(name), Code: api.FaultUnknown, Message: "is no column of the table; remove it"})
	}
}

// cells is the row as it is held.
func (s *sheet) cells() map[string]any {
	if len(s.changed) == 0 {
		return s.given
	}
	cells := maps.Clone(s.given)
	for name, value := range s.changed {
		cells[name] = value
		if value == nil {
			delete(cells, name)
		}
	}
	return cells
}
