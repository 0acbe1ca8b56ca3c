package blobs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"sync/atomic"

	"github.com/flowledger/flowledger/api"
)

// DefaultMaxBytes is the size of the largest upload, unless another is set.
const DefaultMaxBytes = 50 << 20

// Files is one node's use of its store: it limits, checks and counts, and turns failures into refusals.
type Files struct {
	// Store is nil on a shared log that was given none.
	Store    Store
	MaxBytes int64

	// BytesIn and BytesOut count those of files, and Failures the calls that the store failed or answered wrongly.
	BytesIn, BytesOut, Failures atomic.Int64
}

// ErrNoStore is the refusal of a node that has no file store.
var ErrNoStore = api.WrongState.Errorf(
	"this server has no place for files; start every node with --files, naming a shared folder or an s3:// URL")

// Admit refuses an upload that is bound to fail. Its size is zero if that is not known.
func (f *Files) Admit(size int64) error {
	if f.Store == nil {
		return ErrNoStore
	}
	if size > f.MaxBytes {
		return api.TooLarge.Errorf("the file is larger than the limit of %s; send a smaller one", SizeText(f.MaxBytes))
	}
	return nil
}

// SizeText writes a limit in the largest unit that it is a whole number of.
func SizeText(bytes int64) string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if size := int64(1) << (30 - 10*i); bytes%size == 0 {
			return fmt.Sprint(bytes/size, " ", unit)
		}
	}
	return fmt.Sprint(bytes, " bytes")
}

// Save stores an upload under an id.
func (f *Files) Save(ctx context.Context, tenant, id string, upload api.Upload) (api.Attachment, error) {
	in := &incoming{files: f, content: upload.Content, digest: sha256.New()}
	err := f.Store.Put(ctx, KeyOf(tenant, id), in)
	if in.failure != nil {
		return api.Attachment{}, in.failure
	}
	if err != nil {
		return api.Attachment{}, f.failure(ctx, err)
	}
	return api.Attachment{ID: id, Name: upload.Name, Size: in.size, SHA256: hex.EncodeToString(in.digest.Sum(nil))}, nil
}

// incoming measures an upload, and tells the sender's failures from the store's.
type incoming struct {
	files   *Files
	content io.Reader
	size    int64
	digest  hash.Hash
	failure error
}

func (in *incoming) Read(into []byte) (int, error) {
	n, err := in.content.Read(into)
	in.size += int64(n)
	in.files.BytesIn.Add(int64(n))
	in.digest.Write(into[:n])
	if refusal := in.files.Admit(in.size); refusal != nil {
		err = refusal
	}
	if err != nil && !errors.Is(err, io.EOF) {
		in.failure = err
	}
	return n, err
}

// Open reads a file that the log says is stored.
func (f *Files) Open(ctx context.Context, tenant string, file api.Attachment) (api.Download, error) {
	if f.Store == nil {
		return api.Download{}, ErrNoStore
	}
	stored, err := f.Store.Open(ctx, KeyOf(tenant, file.ID))
	if errors.Is(err, fs.ErrNotExist) {
		f.Failures.Add(1)
		return api.Download{}, api.Internal.Errorf(
			"the file %s is not in the file store; check --files on every node, and run audit verify", file.ID)
	}
	if err != nil {
		return api.Download{}, f.failure(ctx, err)
	}
	out := outgoing{Closer: stored, ctx: ctx, files: f, id: file.ID, content: Checked(stored, file)}
	return api.Download{Attachment: file, Content: out}, nil
}

type outgoing struct {
	io.Closer
	ctx     context.Context
	files   *Files
	id      string
	content io.Reader
}

func (out outgoing) Read(into []byte) (int, error) {
	n, err := out.content.Read(into)
	out.files.BytesOut.Add(int64(n))
	switch {
	case err == nil || err == io.EOF:
		return n, err
	case errors.Is(err, ErrChanged):
		out.files.Failures.Add(1)
		return n, api.Internal.Errorf("the file %s cannot be read: %v; run audit verify", out.id, err)
	}
	return n, out.files.failure(out.ctx, err)
}

// Delete removes a file's bytes, if there are any.
func (f *Files) Delete(ctx context.Context, tenant, id string) error {
	if f.Store == nil {
		return ErrNoStore
	}
	if err := f.Store.Delete(ctx, KeyOf(tenant, id)); err != nil {
		return f.failure(ctx, err)
	}
	return nil
}

func (f *Files) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	f.Failures.Add(1)
	return api.Unavailable.Errorf("the file store cannot be used: %v", err)
}
