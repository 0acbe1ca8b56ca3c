package audit

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/formats/sheet"
)

const timeLayout = "2006-01-02T15:04:05.000000Z07:00"

// byteOrderMark keeps Excel from reading UTF-8 in the machine's own code page.
const byteOrderMark = "\ufeff"

var csvColumns = []string{
	"id", "position", "at", "stream", "revision", "type", "actor", "via", "causationId", "comment", "data", "hash",
	"erased",
}

var exporters = map[string]func(context.Context, api.Service, io.Writer) error{
	"jsonl": exportLines,
	"csv":   exportCSV,
	"xes":   exportXES,
}

// Export writes a tenant's history as "jsonl", "csv" or "xes".
func Export(ctx context.Context, service api.Service, format string, w io.Writer) error {
	export, known := exporters[format]
	if !known {
		return api.UnknownFormat.Errorf("cannot export as %q; choose jsonl, csv or xes", format)
	}
	out := bufio.NewWriterSize(w, 64<<10)
	if err := export(ctx, service, out); err != nil {
		return err
	}
	return out.Flush()
}

// each visits every item of a paged list.
func each[T any](list func(api.Paging) (api.Page[T], error), visit func(T) error) error {
	for paging := (api.Paging{Limit: 1000}); ; {
		page, err := list(paging)
		if err != nil {
			return err
		}
		for _, item := range page.Items {
			if err := visit(item); err != nil {
				return err
			}
		}
		paging.Cursor = page.Next
		if page.Next == "" {
			return nil
		}
	}
}

func eachEvent(ctx context.Context, service api.Service, visit func(api.Event) error) error {
	return each(func(paging api.Paging) (api.Page[api.Event], error) {
		return service.Events(ctx, api.EventQuery{Paging: paging})
	}, visit)
}

func exportLines(ctx context.Context, service api.Service, w io.Writer) error {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	return eachEvent(ctx, service, func(e api.Event) error { return lines.Encode(e) })
}

func exportCSV(ctx context.Context, service api.Service, w io.Writer) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	table := csv.NewWriter(w)
	if err := table.Write(csvColumns); err != nil {
		return err
	}
	err := eachEvent(ctx, service, func(e api.Event) error {
		var said struct {
			Comment string `json:"comment"`
			Reason  string `json:"reason"`
		}
		_ = json.Unmarshal(e.Data, &said) // Data of any other shape has no comment.
		if events.IsErasure(e.Type) {
			said.Comment = said.Reason
		}
		row := []string{
			e.ID, e.Position, e.At.Format(timeLayout), e.Stream, strconv.Itoa(e.Revision), e.Type,
			e.Actor, e.Via, e.CausationID, said.Comment, string(e.Data), e.Hash, "",
		}
		if e.Erased {
			row[len(row)-1] = "true"
		}
		for i, cell := range row {
			row[i] = sheet.AsText(cell)
		}
		return table.Write(row)
	})
	if err != nil {
		return err
	}
	table.Flush()
	return table.Error()
}
