package api

import (
	"context"
	"io"
)

type files interface {
	// UploadFile stores a file, and returns once it is durable. Its uploader, and nobody else, can then attach it, by
	// giving its id as the value of a field or with a comment. One that is never attached is removed after a day.
	UploadFile(ctx context.Context, upload Upload) (Attachment, error)
	// OpenFile reads a file, for those who see a field or comment of the instance that holds or held it.
	OpenFile(ctx context.Context, instanceID, fileID string) (Download, error)
	// OpenStoredFile reads any file of the tenant, for a backup. It needs the root token.
	OpenStoredFile(ctx context.Context, fileID string) (Download, error)
}

// Upload is a file on its way in.
type Upload struct {
	// Name is what people see, and save it as.
	Name string
	// Content is read to its end, a piece at a time.
	Content io.Reader
	// Size may be left out. With it, a file that is too large is refused before it is read.
	Size int64
}

// Download is a file on its way out.
type Download struct {
	Attachment
	// Content must be closed. If the stored bytes have been changed, it fails before it gives the last of them.
	Content io.ReadCloser
}
