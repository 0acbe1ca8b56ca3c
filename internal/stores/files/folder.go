// Package files holds the stores of uploaded files' bytes: a folder, and S3.
package files

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/stores/disk"
)

// partSuffix marks a file that is still being written.
const partSuffix = ".part"

// Folder keeps each key as a file. Several nodes may share one. It makes its folders as it needs them, for their
// owner alone.
type Folder struct {
	disk vfs.FS
	root string
}

// NewFolder gives the store at a path of a file system.
func NewFolder(disk vfs.FS, path string) *Folder { return &Folder{disk, path} }

func (f *Folder) path(key blobs.Key) string { return f.disk.PathJoin(f.root, string(key)) }

// Put implements [blobs.Store].
func (f *Folder) Put(ctx context.Context, key blobs.Key, content io.Reader) error {
	path := f.path(key)
	if err := f.disk.MkdirAll(f.disk.PathDir(path), 0o700); err != nil {
		return err
	}
	if err := f.write(ctx, path+partSuffix, content); err != nil {
		_ = f.disk.Remove(path + partSuffix) // Delete tries again.
		return err
	}
	if err := f.disk.Rename(path+partSuffix, path); err != nil {
		return err
	}
	// Any of the folders may be new, even if another call made it: the key's two, and the root.
	for range 3 {
		path = f.disk.PathDir(path)
		if err := disk.SyncFolder(f.disk, path); err != nil {
			return err
		}
	}
	// What holds the root is the operator's, and need not be readable.
	if err := disk.SyncFolder(f.disk, f.disk.PathDir(path)); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

func (f *Folder) write(ctx context.Context, path string, content io.Reader) error {
	file, err := f.disk.Create(path, vfs.WriteCategoryUnspecified)
	if err != nil {
		return err
	}
	if _, err := io.Copy(file, interruptible{ctx, content}); err != nil {
		return errors.Join(err, file.Close())
	}
	return errors.Join(file.Sync(), file.Close())
}

// Open implements [blobs.Store].
func (f *Folder) Open(_ context.Context, key blobs.Key) (io.ReadCloser, error) {
	return f.disk.Open(f.path(key))
}

// Delete implements [blobs.Store].
func (f *Folder) Delete(_ context.Context, key blobs.Key) error {
	for _, path := range []string{f.path(key) + partSuffix, f.path(key)} {
		if err := f.disk.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := disk.SyncFolder(f.disk, f.disk.PathDir(f.path(key))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// interruptible stops reading when its context ends.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(into []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(into)
}
