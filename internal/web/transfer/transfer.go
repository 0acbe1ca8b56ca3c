// Package transfer moves users' files over HTTP, the same way for the API and the console.
package transfer

import (
	"bufio"
	"errors"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/api"
)

// Body reads an upload of any length, and gives up on a sender who is silent for longer than patience.
func Body(w http.ResponseWriter, r *http.Request, patience time.Duration) io.Reader {
	return &body{content: r.Body, control: http.NewResponseController(w), patience: patience}
}

type body struct {
	content  io.Reader
	control  *http.ResponseController
	patience time.Duration
	ended    bool
}

func (b *body) Read(into []byte) (int, error) {
	if b.ended {
		return 0, io.EOF // A deadline that is set after the end would end the request's context.
	}
	_ = b.control.SetReadDeadline(time.Now().Add(b.patience))
	n, err := b.content.Read(into)
	b.ended = err == io.EOF
	if err != nil && !b.ended {
		return n, api.Malformed.Errorf("the file broke off before its end; send it again")
	}
	return n, err
}

// Send answers with a file as a download under its own name, which no browser runs as a page. Only an image that can
// hold no script is given its type, so that a page can show it. If Send fails before its first write, the answer is
// untouched.
func Send(w http.ResponseWriter, file api.Download) error {
	content := bufio.NewReader(file.Content)
	head, err := content.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	media := http.DetectContentType(head)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, media) {
		media = "application/octet-stream"
	}
	header := w.Header()
	header.Set("Content-Type", media)
	header.Set("Content-Length", strconv.FormatInt(file.Size, 10))
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("ETag", strconv.Quote(file.SHA256))
	w.WriteHeader(http.StatusOK)
	_, err = content.WriteTo(w)
	return err
}
