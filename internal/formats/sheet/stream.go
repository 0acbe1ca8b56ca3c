package sheet

import (
	"archive/zip"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	excelize "github.com/xuri/excelize/v2"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

// New begins a spreadsheet of any length, which takes little memory.
func New(format api.ExportFormat, to io.Writer) (values.Sheet, error) {
	switch format {
	case "", api.ExportCSV:
		return &csvSheet{table: csv.NewWriter(to), to: to}, nil
	case api.ExportXLSX:
		return newWorkbook(to)
	}
	return nil, api.InvalidRequest.Errorf("format is %.40q; write csv or xlsx", format)
}

type csvSheet struct {
	to    io.Writer
	table *csv.Writer
	begun bool
}

func (s *csvSheet) Add(cells []any) error {
	if !s.begun {
		// Without the mark, Excel takes the file for the machine's legacy encoding.
		if _, err := io.WriteString(s.to, "\uFEFF"); err != nil {
			return err
		}
		s.begun = true
	}
	row := make([]string, len(cells))
	for i, cell := range cells {
		switch v := cell.(type) {
		case nil:
		case string:
			row[i] = asText(v)
		case float64:
			row[i] = strconv.FormatFloat(v, 'f', -1, 64)
		case time.Time:
			row[i] = v.Format(time.RFC3339)
		case values.Day:
			row[i] = time.Time(v).Format(time.DateOnly)
		default:
			row[i] = values.Text(v)
		}
	}
	return s.table.Write(row)
}

func (s *csvSheet) MostRows() int { return 0 }
func (s *csvSheet) Close() error  { return nil }

func (s *csvSheet) Finish() error {
	s.table.Flush()
	return s.table.Error()
}

// asText puts an apostrophe before a cell of a CSV file that a spreadsheet would take for a formula.
func asText(cell string) string {
	first, _ := utf8.DecodeRuneInString(cell)
	visible, _ := utf8.DecodeRuneInString(strings.TrimSpace(cell))
	if strings.ContainsRune("\t\r\n", first) || strings.ContainsRune("=+-@＝＋－＠", visible) {
		return "'" + cell
	}
	return cell
}

// workbook keeps its rows in a temporary file, past the first 16 MiB, and packs them when it is finished.
type workbook struct {
	*excelize.File
	stream            *excelize.StreamWriter
	rows              int
	bold, day, moment int
}

func newWorkbook(to io.Writer) (values.Sheet, error) {
	w := &workbook{File: excelize.NewFile()}
	// Left to itself, the library would gather the whole archive in memory first.
	w.SetZipWriter(func(io.Writer) excelize.ZipWriter { return zip.NewWriter(to) })
	styles := map[*int]*excelize.Style{
		&w.bold: {Font: &excelize.Font{Bold: true}}, &w.day: {CustomNumFmt: new("yyyy-mm-dd")},
		&w.moment: {CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")},
	}
	var err error
	for id, style := range styles {
		*id, err = w.NewStyle(style)
		if err != nil {
			return nil, err
		}
	}
	w.stream, err = w.NewStreamWriter(w.GetSheetName(0))
	return w, err
}

func (w *workbook) Add(cells []any) error {
	if w.rows == 0 {
		const wideEnoughForATime = 20
		if err := w.stream.SetColWidth(1, len(cells), wideEnoughForATime); err != nil {
			return err
		}
		if err := w.stream.SetPanes(
			&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"},
		); err != nil {
			return err
		}
	}
	w.rows++
	for i, cell := range cells {
		cells[i] = w.cell(cell)
	}
	return w.stream.SetRow("A"+strconv.Itoa(w.rows), cells)
}

func (w *workbook) cell(value any) any {
	const mostExact = 1e15
	switch v := value.(type) {
	case time.Time:
		return excelize.Cell{StyleID: w.moment, Value: v}
	case values.Day:
		return excelize.Cell{StyleID: w.day, Value: time.Time(v)}
	case int:
		if v >= mostExact || v <= -mostExact { // Excel would round it.
			return strconv.Itoa(v)
		}
	case string:
		if w.rows == 1 {
			return excelize.Cell{StyleID: w.bold, Value: v}
		}
	}
	return value
}

func (w *workbook) MostRows() int { return excelize.TotalRows }

func (w *workbook) Finish() error {
	if err := w.stream.Flush(); err != nil {
		return err
	}
	return w.Write(io.Discard)
}
