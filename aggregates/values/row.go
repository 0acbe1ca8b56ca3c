package values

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
