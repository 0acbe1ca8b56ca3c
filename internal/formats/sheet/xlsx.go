package sheet

import (
	"archive/zip"
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	excelize "github.com/xuri/excelize/v2"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

// Bounds of a workbook. The library's time grows with the square of the merged ranges.
const (
	maxUnzipped = 128 << 20
	maxMerged   = 10_000
)

// numbersSummary is the sheet that Numbers puts before those that it exports.
const numbersSummary = "Export Summary"

func readWorkbook(file []byte, bareNumbers bool) ([]values.Row, error) {
	if err := checkUnzippedSize(file); err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{
		UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return nil, errNoWorkbook
	}
	defer book.Close()
	if book.SheetCount == 0 {
		return nil, errNoWorkbook
	}
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible || name == numbersSummary {
			continue
		}
		rows, err := rowsOf(book, name, excelize.Options{}, bareNumbers)
		if err != nil {
			return nil, err
		}
		if len(rows) == 0 {
			continue
		}
		if bareNumbers {
			stored, err := rowsOf(book, name, excelize.Options{RawCellValue: true}, false)
			if err != nil {
				return nil, err
			}
			undecorate(rows, stored)
		}
		return rows, spreadMerged(book, name, rows)
	}
	return nil, nil
}

var errNoWorkbook = api.InvalidRequest.Errorf(
	"the file is damaged, or is another kind of archive, such as .ods or .numbers; save it as .xlsx or as CSV UTF-8")

// checkUnzippedSize goes by the sizes that the archive declares, to which archive/zip holds its contents.
func checkUnzippedSize(file []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return errNoWorkbook
	}
	left := uint64(maxUnzipped)
	for _, part := range archive.File {
		if part.UncompressedSize64 > left {
			return api.TooLarge.Errorf("the workbook unpacks to more than %d MiB; save the one sheet as CSV UTF-8",
				maxUnzipped>>20)
		}
		left -= part.UncompressedSize64
	}
	return nil
}

func rowsOf(book *excelize.File, sheet string, options excelize.Options, formulaHeaders bool) ([]values.Row, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, errNoWorkbook
	}
	defer rows.Close()
	var t table
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns(options)
		if err != nil {
			return nil, errNoWorkbook
		}
		if formulaHeaders && len(t.rows) < longestTitle {
			restoreFormulas(book, sheet, number, cells)
		}
		if err := t.add(number, cells); err != nil {
			return nil, err
		}
	}
	if rows.Error() != nil {
		return nil, errNoWorkbook
	}
	return t.rows, nil
}

// restoreFormulas gives back a header such as "=approver", which a spreadsheet has taken for a formula without a value.
func restoreFormulas(book *excelize.File, sheet string, row int, cells []string) {
	for i, cell := range cells {
		if cell != "" && cell != "0" && !strings.HasPrefix(cell, "#") {
			continue
		}
		// The library has just read this cell, so neither call can fail.
		name, _ := excelize.CoordinatesToCellName(i+1, row)
		if formula, _ := book.GetCellFormula(sheet, name); bareName.MatchString(formula) {
			cells[i] = "=" + strings.TrimPrefix(formula, "=")
		}
	}
}

// bareName matches a formula of words alone, which is no reference such as A1.
var bareName = regexp.MustCompile(`^=?[\pL_](?:[\pL_ ]*|[\pL_ ]{3,}[\pL\d_ ]*)$`)

// noQuantity matches what is stored as a number and shown as something else: a date, a time, a code with leading
// zeros, or a truth value.
var noQuantity = regexp.MustCompile(`\d[-/年]\d|\d\.\d+\.\d|\d:\d|\d[- ]\pL{3}[- ]\d|^\pL{3}-\d|^0\d+$|^\D*$`)

// undecorate replaces each quantity as shown by the number that is stored.
func undecorate(shown, stored []values.Row) {
	byNumber := make(map[int]values.Row, len(stored))
	for _, row := range stored {
		byNumber[row.Number] = row
	}
	for _, row := range shown {
		for i, text := range row.Cells {
			bare := byNumber[row.Number].Cell(i)
			number, err := strconv.ParseFloat(bare, 64)
			if err != nil || bare == text || noQuantity.MatchString(text) {
				continue
			}
			// Spreadsheets keep 15 digits, and store 0.07 as 7.0000000000000007E-2.
			number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
			row.Cells[i] = strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
}

// spreadMerged gives each row that a merged cell spans its text, which is stored only in the first.
func spreadMerged(book *excelize.File, sheet string, rows []values.Row) error {
	// Asking the library loads the whole sheet a second time, and few have any.
	count := 0
	for _, part := range book.Pkg.Range {
		content, _ := part.([]byte)
		count += bytes.Count(content, []byte("mergeCell "))
	}
	if count == 0 {
		return nil
	}
	if count > maxMerged {
		return api.TooLarge.Errorf("the workbook has more than %d merged cells; unmerge them", maxMerged)
	}
	merged, err := book.GetMergeCells(sheet, true)
	if err != nil {
		return errNoWorkbook
	}
	added := 0
	for _, cell := range merged {
		column, top, err := excelize.CellNameToCoordinates(cell.GetStartAxis())
		if err != nil {
			return errNoWorkbook
		}
		_, bottom, err := excelize.CellNameToCoordinates(cell.GetEndAxis())
		if err != nil {
			return errNoWorkbook
		}
		first, found := slices.BinarySearchFunc(rows, top,
			func(row values.Row, number int) int { return row.Number - number })
		if !found || rows[first].Cell(column-1) == "" {
			continue
		}
		for i := first + 1; i < len(rows) && rows[i].Number <= bottom; i++ {
			missing := max(0, column-len(rows[i].Cells))
			added += missing
			if added > maxCells {
				return errTooLarge
			}
			rows[i].Cells = append(rows[i].Cells, make([]string, missing)...)
			rows[i].Cells[column-1] = rows[first].Cells[column-1]
		}
	}
	return nil
}
