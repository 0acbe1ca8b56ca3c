package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/flowledger/flowledger/aggregates/values"
)

// show prints a result: as JSON with --json, and otherwise however forPeople does.
func show[T any](c *cli, result T, forPeople func(T)) error {
	if !c.json {
		forPeople(result)
		return nil
	}
	encoder := jsonEncoder(c.out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// confirm reports a command that has no result.
func (c *cli) confirm(format string, args ...any) error {
	return show(c, struct{}{}, func(struct{}) { c.say(format, args...) })
}

func jsonEncoder(to io.Writer) *json.Encoder {
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	return encoder
}

func compactJSON[T any](value T) string {
	text, err := values.JSON(value)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// say prints one line of the result, and note one line about it.
func (c *cli) say(format string, args ...any) {
	fmt.Fprintln(c.out, escapeControls(fmt.Sprintf(format, args...)))
}

func (c *cli) note(format string, args ...any) {
	fmt.Fprintln(c.err, escapeControls(fmt.Sprintf(format, args...)))
}

// escapeControls spells out the characters with which users' text could drive a
// terminal, forge a line or reorder one.
func escapeControls(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// table aligns columns by their width on screen, which for Chinese is two cells a character.
func (c *cli) table(rows ...[]string) {
	const widestAligned = 64
	var widths []int
	for _, row := range rows {
		for i := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(uniseg.StringWidth(escapeControls(row[i])), widestAligned))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			cell = escapeControls(cell)
			line.WriteString(cell + strings.Repeat(" ", 2+max(0, widths[i]-uniseg.StringWidth(cell))))
		}
		fmt.Fprintln(c.out, strings.TrimRight(line.String(), " "))
	}
}

// facts prints labels and values, given in turn, and leaves out what is empty.
func (c *cli) facts(pairs ...string) {
	var rows [][]string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			rows = append(rows, pairs[i:i+2])
		}
	}
	c.table(rows...)
}

// columns say how to put things of one type in a table.
type columns[T any] struct {
	headings string
	cells    func(T) []string
}

func (cols columns[T]) print(c *cli, items []T) {
	rows := [][]string{strings.Fields(cols.headings)}
	for _, item := range items {
		rows = append(rows, cols.cells(item))
	}
	c.table(rows...)
}

func localTime(at time.Time) string { return at.Local().Format(time.DateTime) }

func localTimeOf(at *time.Time) string {
	if at == nil {
		return ""
	}
	return localTime(*at)
}

func commas[S ~string](words []S) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
