package client

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// ImportStaff implements [api.Service].
func (c *Client) ImportStaff(ctx context.Context, list api.StaffList) (api.StaffReport, error) {
	r := withFile(withQuery(at("/v1/directory/import"), wire.ImportQuery{DryRun: list.DryRun}), list.File)
	r.header.Set("Accept", wire.JSONLines)
	r.maxBytes = wire.MaxStaffListBytes
	var report api.StaffReport
	err := c.exchange(ctx, r, func(response *http.Response) error {
		for lines := json.NewDecoder(response.Body); ; {
			var line wire.ImportLine
			switch err := lines.Decode(&line); {
			case err != nil:
				return c.lost(ctx, err)
			case line.Error != nil:
				return &line.Error.Error
			case line.Report != nil:
				c.seen.advance(line.Position)
				report = *line.Report
				return nil
			case list.Progress != nil:
				list.Progress(line.Done, line.Total)
			}
		}
	})
	return report, err
}
