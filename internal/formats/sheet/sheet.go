// Package sheet reads a table from a CSV or XLSX file, as spreadsheet programs save them.
package sheet

import (
	"bytes"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

// Bounds of a table.
const (
	maxRows  = 200_000
	maxCells = 5_000_000
	// longestTitle is how many rows may stand above the header.
	longestTitle = 10
)

// Read gives the rows that are not blank, with each cell as a spreadsheet program shows it. Of a workbook it reads
// the first visible sheet that holds anything.
func Read(file []byte) ([]values.Row, error) { return read(file, false) }

// ReadValues is Read for a table to compute with. A workbook's numbers come exact and bare, however they are
// rounded or decorated on the screen, and a header such as "=approver" comes as it was typed.
func ReadValues(file []byte) ([]values.Row, error) { return read(file, true) }

func read(file []byte, bareNumbers bool) ([]values.Row, error) {
	switch {
	case bytes.HasPrefix(file, []byte("PK\x03\x04")):
		return readWorkbook(file, bareNumbers)
	case bytes.HasPrefix(file, []byte("\xd0\xcf\x11\xe0")):
		return nil, api.InvalidRequest.Errorf(
			"the file is an old .xls workbook, or has a password; save it as .xlsx without one, or as CSV UTF-8",
		)
	}
	return readCSV(file)
}

// table gathers rows, within the bounds.
type table struct {
	rows  []values.Row
	cells int
}

// add keeps the cells, unless all are blank.
func (t *table) add(number int, cells []string) error {
	t.cells += len(cells)
	if len(t.rows) == maxRows || t.cells > maxCells {
		return errTooLarge
	}
	filled := 0
	for i, cell := range cells {
		// Text that was pasted on a Mac may have its accents as characters of their own.
		cells[i] = norm.NFC.String(strings.TrimFunc(cell, isBlank))
		if cells[i] != "" {
			filled = i + 1
		}
	}
	if filled > 0 {
		t.rows = append(t.rows, values.Row{Number: number, Cells: cells[:filled]})
	}
	return nil
}

var errTooLarge = api.TooLarge.Errorf("a table may have %d rows and %d cells; split the file", maxRows, maxCells)

// isBlank also covers the invisible characters that come along when text is pasted from a web page.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }
