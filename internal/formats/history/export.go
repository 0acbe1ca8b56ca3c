// Package history exports what has happened in a tenant: its events as lines or a table, and its requests as XES.
package history

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/paging"
	"github.com/flowledger/flowledger/internal/formats/sheet"
)

const timeLayout = "2006-01-02T15:04:05.000000Z07:00"

var csvColumns = []any{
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

func eachEvent(ctx context.Context, service api.Service, visit func(api.Event) error) error {
	return paging.Each(func(part api.Paging) (api.Page[api.Event], error) {
		return service.Events(ctx, api.EventQuery{Paging: part})
	}, visit)
}

func exportLines(ctx context.Context, service api.Service, w io.Writer) error {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	return eachEvent(ctx, service, func(e api.Event) error { return lines.Encode(e) })
}

func exportCSV(ctx context.Context, service api.Service, w io.Writer) error {
	table, err := sheet.New(api.ExportCSV, w)
	if err != nil {
		return err
	}
	defer table.Close()
	if err := table.Add(csvColumns); err != nil {
		return err
	}
	err = eachEvent(ctx, service, func(e api.Event) error {
		var said struct {
			Comment string `json:"comment"`
			Reason  string `json:"reason"`
		}
		_ = json.Unmarshal(e.Data, &said) // Data of any other shape has no comment.
		if events.IsErasure(e.Type) {
			said.Comment = said.Reason
		}
		row := []any{
			e.ID, e.Position, e.At.Format(timeLayout), e.Stream, strconv.Itoa(e.Revision), e.Type,
			e.Actor, e.Via, e.CausationID, said.Comment, string(e.Data), e.Hash, "",
		}
		if e.Erased {
			row[len(row)-1] = "true"
		}
		return table.Add(row)
	})
	if err != nil {
		return err
	}
	return table.Finish()
}
