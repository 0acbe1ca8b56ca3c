package sheet

import (
	"io"
	"strconv"

	excelize "github.com/xuri/excelize/v2"
)

// WriteText writes a small table as a workbook whose first row is a header. All its columns are formatted as text, so
// that no cell is taken for a formula, a number or a date, even after it has been edited.
func WriteText(to io.Writer, rows [][]string) error {
	const textFormat, width = 49, 24
	book := excelize.NewFile()
	defer book.Close()
	plain, err := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return err
	}
	bold, err := book.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	stream, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return err
	}
	if err := stream.SetColStyle(1, len(rows[0]), plain); err != nil {
		return err
	}
	if err := stream.SetColWidth(1, len(rows[0]), width); err != nil {
		return err
	}
	style := bold
	for i, row := range rows {
		cells := make([]any, len(row))
		for j, text := range row {
			cells[j] = excelize.Cell{StyleID: style, Value: text}
		}
		if err := stream.SetRow("A"+strconv.Itoa(i+1), cells); err != nil {
			return err
		}
		style = plain
	}
	if err := stream.Flush(); err != nil {
		return err
	}
	return book.Write(to)
}
