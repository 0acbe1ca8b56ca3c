package httpapi

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

func importRoute() *route {
	r := endpoint("POST /v1/directory/import", "importStaff", "Add and change users by a CSV or XLSX staff list",
		importStaff).gives(wire.JSONLines)
	r.bulkBytes, r.result = wire.MaxStaffListBytes, reflect.TypeFor[api.StaffReport]()
	return r
}

// importStaff tells of its progress, a line at a time, if the caller accepts that. A file is refused before the first.
func importStaff(c *call, query wire.ImportQuery, file upload) (written, error) {
	list := api.StaffList{File: file, DryRun: query.DryRun}
	if !strings.Contains(c.request.Header.Get("Accept"), wire.JSONLines) {
		report, err := c.session.ImportStaff(c.ctx, list)
		if err != nil {
			return written{}, err
		}
		return written{}, answer(c, &report)
	}
	tell := func(line wire.ImportLine) {
		if !c.streaming {
			c.setHeaders([]string{wire.JSONLines})
			c.writer.Header().Set("X-Accel-Buffering", "no")
		}
		_ = json.NewEncoder(c.stream()).Encode(line) // The import goes on without a client who has gone.
		c.stream().Flush()
	}
	list.Progress = func(done, total int) { tell(wire.ImportLine{Done: done, Total: total}) }
	report, err := c.session.ImportStaff(c.ctx, list)
	switch {
	case err == nil:
		tell(wire.ImportLine{Report: &report, Position: c.session.Position()})
	case c.streaming:
		c.server.Logger.Warn("a staff list was imported only in part", "error", err)
		tell(wire.ImportLine{Error: new(refusalOf(err))})
	default:
		return written{}, err
	}
	return written{}, nil
}
