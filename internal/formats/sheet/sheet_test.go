package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	excelize "github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

// shown writes rows as "NUMBER:CELL|CELL", with spaces between them.
func shown(t *testing.T, read values.ReadSheet, file []byte) string {
	t.Helper()
	rows, err := read(file)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, row := range rows {
		lines = append(lines, fmt.Sprintf("%d:%s", row.Number, strings.Join(row.Cells, "|")))
	}
	return strings.Join(lines, " ")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCSVReadsAlikeHoweverItWasSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("id\tname\r\n007\t\"林, 伟\"\r\n")
	check(t, err)
	for _, file := range []string{
		"id,name\n007,\"林, 伟\"", "\ufeffid,name\r\n007,\"林, 伟\"\r\n", "id;name\r007;林, 伟\r", utf16,
		"sep=;\nid;name\n007;林, 伟\n", "id , name,,\n007\u00a0, \"林, 伟\",,\n,,,\n\n",
	} {
		if got := shown(t, Read, []byte(file)); got != "1:id|name 2:007|林, 伟" {
			t.Errorf("%q gives %s", file, got)
		}
	}
}

func TestAccentsAreComposed(t *testing.T) {
	if got := shown(t, Read, []byte("Rene\u0301")); got != "1:Ren\u00e9" {
		t.Errorf("%+q", got)
	}
}

func TestRowsAreNumberedAsASpreadsheetShowsThem(t *testing.T) {
	if got := shown(t, Read, []byte("\nid,note\na,\"two\nlines\"\n\n,\nb\n")); got != "2:id|note 3:a|two\nlines 6:b" {
		t.Error(got)
	}
	_, err := Read([]byte("id,note\na,\"two\nlines\"\nb,\"open\nc,x\n"))
	if refusal, is := errors.AsType[*api.Error](err); !is || refusal.Errors[0].Row != 3 {
		t.Error(err)
	}
}

func TestAFileThatCannotBeReadNamesTheCure(t *testing.T) {
	archive := func(size uint64) string {
		var file bytes.Buffer
		writer := zip.NewWriter(&file)
		_, err := writer.CreateRaw(&zip.FileHeader{Name: "content.xml", UncompressedSize64: size})
		check(t, err)
		check(t, writer.Close())
		return file.String()
	}
	for file, cure := range map[string]string{
		"id,name\na,M\xfcller": "CSV UTF-8", "i\x00d\x00": "CSV UTF-8", "\xd0\xcf\x11\xe0\xa1": "old .xls",
		"PK\x03\x04cut": "damaged", archive(0): ".ods", archive(1 << 30): "unpacks to more",
		strings.Repeat("a\n", maxRows+1): "split the file",
	} {
		if _, err := Read([]byte(file)); err == nil || !strings.Contains(err.Error(), cure) {
			t.Errorf("%.30q gives %v", file, err)
		}
	}
}

func TestAWorkbookIsReadAsShownOrByItsValues(t *testing.T) {
	book := excelize.NewFile()
	check(t, book.SetSheetName("Sheet1", numbersSummary))
	check(t, book.SetCellStr(numbersSummary, "A1", "This document was exported from Numbers."))
	for _, name := range []string{"Hidden", "Empty", "Staff"} {
		_, err := book.NewSheet(name)
		check(t, err)
	}
	check(t, book.SetCellStr("Hidden", "A1", "lists"))
	check(t, book.SetSheetVisible("Hidden", false))
	check(t, book.SetSheetRow("Staff", "A2", &[]any{7, 5000.256, 46023, true, 13800138000123, 0.07, "Depot"}))
	check(t, book.SetSheetRow("Staff", "A4", &[]any{"b"}))
	check(t, book.MergeCell("Staff", "G2", "G4"))
	for cell, style := range map[string]excelize.Style{
		"A2": {CustomNumFmt: new("000")}, "B2": {NumFmt: 4}, "C2": {NumFmt: 14}, "F2": {NumFmt: 9},
	} {
		id, err := book.NewStyle(&style)
		check(t, err)
		check(t, book.SetCellStyle("Staff", cell, cell, id))
	}
	file, err := book.WriteToBuffer()
	check(t, err)
	if got := shown(t, Read,
		file.Bytes()); got != "2:007|5,000.26|2026-01-01|TRUE|13800138000123|7%|Depot 4:b||||||Depot" {
		t.Error(got)
	}
	got := shown(t, ReadValues, file.Bytes())
	if got != "2:007|5000.256|2026-01-01|TRUE|13800138000123|0.07|Depot 4:b||||||Depot" {
		t.Error(got)
	}
}

func TestAHeaderThatLooksLikeAFormulaComesAsItWasTyped(t *testing.T) {
	book := excelize.NewFile()
	check(t, book.SetCellStr("Sheet1", "A1", "amount"))
	for cell, formula := range map[string]string{"B1": "approver", "C1": "level2", "D1": "Z9"} {
		check(t, book.SetCellFormula("Sheet1", cell, formula))
	}
	file, err := book.WriteToBuffer()
	check(t, err)
	if got := shown(t, ReadValues, file.Bytes()); got != "1:amount|=approver|=level2" {
		t.Error(got)
	}
}
