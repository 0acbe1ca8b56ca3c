package client

import (
	"context"
	"io"
	"mime"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// UploadFile implements [api.Service].
func (c *Client) UploadFile(ctx context.Context, upload api.Upload) (api.Attachment, error) {
	if upload.Content == nil {
		return api.Attachment{}, api.InvalidRequest.Errorf("the upload has no content; give it a reader")
	}
	r := withFile(withQuery(at("/v1/files"), wire.NameQuery{Name: upload.Name}), nil)
	r.upload = &upload
	return get[api.Attachment](ctx, c, r)
}

// OpenFile implements [api.Service].
func (c *Client) OpenFile(ctx context.Context, instanceID, fileID string) (api.Download, error) {
	return c.download(ctx, at("/v1/instances/%s/files/%s", instanceID, fileID), fileID)
}

// OpenStoredFile implements [api.Service].
func (c *Client) OpenStoredFile(ctx context.Context, fileID string) (api.Download, error) {
	return c.download(ctx, at("/v1/admin/files/%s", fileID), fileID)
}

func (c *Client) download(ctx context.Context, r request, id string) (api.Download, error) {
	response, err := c.send(ctx, r)
	if err != nil {
		return api.Download{}, err
	}
	_, disposition, err := mime.ParseMediaType(response.Header.Get("Content-Disposition"))
	if err != nil {
		response.Body.Close()
		return api.Download{}, api.Internal.Errorf("the answer of %s is not Flowledger's; check the server's address",
			c.server)
	}
	file := api.Attachment{
		ID: id, Name: disposition["filename"], Size: response.ContentLength,
		SHA256: strings.Trim(response.Header.Get("ETag"), `W/"`),
	}
	content := struct {
		io.Reader
		io.Closer
	}{c.streamOf(ctx, response), response.Body}
	return api.Download{Attachment: file, Content: content}, nil
}
