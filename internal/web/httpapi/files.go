package httpapi

import (
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
	"github.com/flowledger/flowledger/internal/web/transfer"
)

// streamed is a body that is a file of any length, which its route reads by itself.
type streamed struct{}

func fileRoutes() []*route {
	return tagged("Files",
		endpoint("POST /v1/files", "uploadFile", "Store a file, for its uploader to attach", uploadFile).creates(),
		download("GET /v1/instances/{id}/files/{fileId}", "getFile", "Download a file of an instance",
			func(c *call) (api.Download, error) {
				return c.session.OpenFile(c.ctx, c.id(), c.request.PathValue("fileId"))
			}),
		download("GET /v1/admin/files/{id}", "getStoredFile", "Download any file of the tenant, for a backup",
			func(c *call) (api.Download, error) { return c.session.OpenStoredFile(c.ctx, c.id()) }),
	)
}

func uploadFile(c *call, query wire.NameQuery, _ streamed) (api.Attachment, error) {
	if err := c.takeSlot(&c.server.capacity.waiting); err != nil {
		return api.Attachment{}, err
	}
	if strings.HasPrefix(c.request.Header.Get("Content-Type"), "multipart/form-data") {
		return api.Attachment{}, api.InvalidRequest.Errorf(
			"the body is a form; send the file itself, as curl --data-binary does",
		)
	}
	file, err := c.session.UploadFile(c.ctx, api.Upload{
		Name: query.Name, Size: c.request.ContentLength,
		Content: transfer.Body(c.writer, c.request, c.server.capacity.readTimeout),
	})
	if err != nil {
		return api.Attachment{}, err
	}
	c.unread = false
	return file, nil
}

func download(pattern, operation, summary string, open func(*call) (api.Download, error)) *route {
	return command(pattern, operation, summary, func(c *call, _ wire.None) (written, error) {
		if err := c.takeSlot(&c.server.capacity.waiting); err != nil {
			return written{}, err
		}
		file, err := open(c)
		if err != nil {
			return written{}, err
		}
		defer file.Content.Close()
		c.setHeaders([]string{wire.Bytes})
		return written{}, transfer.Send(c.stream(), file)
	}).gives(wire.Bytes)
}
