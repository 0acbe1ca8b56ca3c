package reports

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections/index"
)

// NewSheet begins a spreadsheet. It refuses a format that it does not know, and writes nothing yet.
type NewSheet func(format api.ExportFormat, to io.Writer) (values.Sheet, error)

// pageRows bounds what an export holds in memory.
const pageRows = 250

// ExportInstances writes a row for each instance. It reads a page at a time, so a slow reader holds up nothing.
func (h Handler) ExportInstances(ctx context.Context, query api.ExportQuery, to io.Writer) error {
	lists, err := h.Gate.Index("export instances")
	if err != nil {
		return err
	}
	if err := checkUnpaged("an export", query.InstanceQuery); err != nil {
		return err
	}
	zone, err := index.Zone(query.Search)
	if err != nil {
		return err
	}
	sheet, err := h.NewSheet(query.Format, to)
	if err != nil {
		return err
	}
	defer sheet.Close()
	var fields []model.Field
	if query.DefinitionID != "" {
		fields, err = lists.Fields(ctx, query.DefinitionID)
		if err != nil {
			return err
		}
	}
	query.Limit, query.Total = pageRows, sheet.MostRows() > 0
	page, err := lists.Records(ctx, query.InstanceQuery)
	if err != nil {
		return err
	}
	if page.Total != nil && *page.Total >= sheet.MostRows() {
		return api.TooLarge.Errorf(
			"%d instances are more than a sheet of this format holds; narrow the export, or take csv", *page.Total)
	}
	if err := sheet.Add(header(fields)); err != nil {
		return err
	}
	for {
		for _, record := range page.Items {
			if err := sheet.Add(row(record, fields, zone)); err != nil {
				return err
			}
		}
		if page.Next == "" {
			return sheet.Finish()
		}
		query.Cursor, query.Total = page.Next, false
		page, err = lists.Records(ctx, query.InstanceQuery)
		if err != nil {
			return err
		}
	}
}

// header tells two columns of one label apart by the field's name.
func header(fields []model.Field) []any {
	all := []any{"id", "name", "status", "starter", "startedAt", "endedAt"}
	for _, field := range fields {
		label := field.Label
		if slices.Contains(all, any(label)) {
			label += " (" + field.Name + ")"
		}
		all = append(all, label)
	}
	return all
}

func row(record index.Record, fields []model.Field, zone *time.Location) []any {
	timeIn := func(at *time.Time) any {
		if at == nil {
			return nil
		}
		return at.In(zone)
	}
	cells := []any{
		record.ID, record.Name, string(record.Status), record.Starter, timeIn(record.StartedAt), timeIn(record.EndedAt),
	}
	for _, field := range fields {
		cells = append(cells, cell(field, record.Fields[field.Name], zone))
	}
	return cells
}

// cell types dates, names files, and writes a list of plain values between commas.
func cell(field model.Field, value any, zone *time.Location) any {
	switch v := value.(type) {
	case string:
		if day, err := time.Parse(time.DateOnly, v); err == nil && field.Type == model.TypeDate {
			return values.Day(day)
		}
		if at, err := time.Parse(time.RFC3339Nano, v); err == nil && field.Type == model.TypeDateTime {
			return at.In(zone)
		}
	case map[string]any:
		if name, named := v["name"].(string); named && field.Type == model.TypeFile {
			return name
		}
		return values.Text(v)
	case []any:
		if field.Type == model.TypeTable || field.Type == model.TypeArray {
			return values.Text(v)
		}
		texts := make([]string, len(v))
		for i, member := range v {
			texts[i] = values.Text(cell(field, member, zone))
		}
		return strings.Join(texts, ", ")
	}
	return value
}
