// Package blobs is the engine's side of the file store, which holds the bytes of uploaded files. All else about a file
// is in the log.
package blobs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"regexp"
)

// Store keeps bytes by key, in memory that does not grow with their size. It is safe for concurrent use.
type Store interface {
	// Put reads the content to its end, and returns once it is durable. It replaces what the key had. If it fails,
	// no part of the content is to be read under the key. An error of the content is wrapped in its own.
	Put(ctx context.Context, key Key, content io.Reader) error
	// Open fails with fs.ErrNotExist if the key has nothing.
	Open(ctx context.Context, key Key) (io.ReadCloser, error)
	// Delete also removes what a Put that crashed has left. A key that has nothing is no error.
	Delete(ctx context.Context, key Key) error
}

// Key is "TENANT/XX/ID", where XX, the end of the id, keeps folders small. It is part of the stored format.
type Key string

// KeyOf is where a file's bytes are. No two uploads share any, so removing one never touches another.
func KeyOf(tenant, id string) Key {
	name := segment(id)
	return Key(segment(tenant) + "/" + name[max(0, len(name)-2):] + "/" + name)
}

var plainSegment = regexp.MustCompile(`^[a-z0-9-]{1,64}$`)

// segment gives a name that means the same in a URL and on any file system, even one that ignores case.
func segment(text string) string {
	if plainSegment.MatchString(text) {
		return text
	}
	digest := sha256.Sum256([]byte(text))
	return "_" + hex.EncodeToString(digest[:16])
}
