package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

func readCSV(file []byte) ([]values.Row, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
	if err != nil || !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, api.InvalidRequest.Errorf(
			`the file is neither XLSX nor text in UTF-8; save it as "CSV UTF-8" or as .xlsx`,
		)
	}
	// Excel for Mac ends lines with CR alone.
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	separator, text := separatorOf(text)
	reader := newReader(text, separator)
	var t table
	// A cell may hold line breaks, so a row's number is its line's less the breaks in the cells before it.
	for breaks := 0; ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t.rows, nil
		}
		if bad, is := errors.AsType[*csv.ParseError](err); is {
			var faults values.RowFaults
			faults.Add(bad.StartLine-breaks,
				`a quotation mark is out of place; put quotes around the whole cell, and double those within it`)
			return nil, faults.Err()
		}
		if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		number := line - breaks
		for _, cell := range cells {
			breaks += strings.Count(cell, "\n")
		}
		if err := t.add(number, cells); err != nil {
			return nil, err
		}
	}
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

var separatorLine = regexp.MustCompile(`^"?sep=([,;\t|])"?\n`)

// separatorOf takes the one that a "sep=" line names, which Excel shows as no row. Otherwise it takes the one that
// splits the first row that any splits into the most cells.
func separatorOf(text []byte) (separator rune, rest []byte) {
	if named := separatorLine.FindSubmatch(text); named != nil {
		return rune(named[1][0]), text[len(named[0]):]
	}
	separator, firstLine, most := ',', math.MaxInt, 0
	for _, candidate := range ",;\t|" {
		reader := newReader(text, candidate)
		for range longestTitle {
			cells, err := reader.Read()
			if err != nil {
				break
			}
			if len(cells) == 1 {
				continue
			}
			if line, _ := reader.FieldPos(0); line < firstLine || line == firstLine && len(cells) > most {
				separator, firstLine, most = candidate, line, len(cells)
			}
			break
		}
	}
	return separator, text
}
