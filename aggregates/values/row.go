package values

import (
	"fmt"

	"github.com/flowledger/flowledger/api"
)

// Row is one row of a spreadsheet.
type Row struct {
	// Number counts from 1 and includes blank rows, as a spreadsheet program shows it.
	Number int
	// Cells have no space around them, and the last is not empty.
	Cells []string
}

// Cell is the text in a column, counted from 0. It is empty past the row's end.
func (r Row) Cell(column int) string {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return ""
}

// ReadSheet gives the rows of a spreadsheet's file that are not blank.
type ReadSheet func(file []byte) ([]Row, error)

// maxRowFaults bounds a refusal, when a whole column is wrong.
const maxRowFaults = 1000

// RowFaults collects what is wrong with a spreadsheet. The zero RowFaults has none.
type RowFaults struct {
	listed []api.FieldError
	count  int
}

// Add notes a fault. Add them in the order of their rows.
func (f *RowFaults) Add(row int, format string, args ...any) {
	f.count++
	if len(f.listed) < maxRowFaults {
		f.listed = append(f.listed, api.FieldError{Row: row, Message: fmt.Sprintf(format, args...)})
	}
}

// Err is the refusal that lists the faults, or nil if there are none.
func (f *RowFaults) Err() error {
	if f.count == 0 {
		return nil
	}
	refusal := api.InvalidRequest.Errorf("row %d: %s", f.listed[0].Row, f.listed[0].Message)
	if f.count > 1 {
		refusal.Detail += fmt.Sprintf(" (the first of %d faults)", f.count)
	}
	refusal.Errors = f.listed
	return refusal
}
