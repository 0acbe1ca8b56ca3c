package blobs

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"

	"github.com/flowledger/flowledger/api"
)

// ErrChanged means that a file's stored bytes are not those that were uploaded.
var ErrChanged = errors.New("its stored bytes have been changed")

// Checked reads a file, and fails with ErrChanged in place of its last bytes unless it is as it was uploaded. So
// nobody takes a changed file for a whole one.
func Checked(content io.Reader, file api.Attachment) io.Reader {
	return &checked{content: bufio.NewReader(content), left: file.Size, want: file.SHA256, digest: sha256.New()}
}

type checked struct {
	content *bufio.Reader
	left    int64
	want    string
	digest  hash.Hash
}

func (c *checked) Read(into []byte) (int, error) {
	n, err := c.content.Read(into)
	c.digest.Write(into[:n])
	c.left -= int64(n)
	if c.left == 0 && err == nil {
		_, err = c.content.Peek(1)
	}
	switch {
	case err != nil && err != io.EOF:
		return 0, err
	case c.left > 0 && err == nil:
		return n, nil
	case c.left != 0 || err == nil || hex.EncodeToString(c.digest.Sum(nil)) != c.want:
		return 0, ErrChanged
	}
	return n, io.EOF
}
