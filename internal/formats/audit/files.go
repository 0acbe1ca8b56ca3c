package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/core/blobs"
)

// VerifyFiles adds to the verdict on a log that on its files, each of which it reads whole. The store may be nil.
func VerifyFiles(
	ctx context.Context, verdict api.Verdict, files []StoredFile, store blobs.Store, now func() time.Time,
) (api.Verdict, error) {
	if !verdict.OK {
		return verdict, nil
	}
	faults := 0
	for _, file := range files {
		err := CheckFile(ctx, file, store)
		switch missing := errors.Is(err, errMissing); {
		case err == nil:
			verdict.Files++
		case missing && file.HasExpired(now()):
		case missing || errors.Is(err, blobs.ErrChanged):
			faults++
			verdict.OK, verdict.Fault = false, cmp.Or(verdict.Fault, fmt.Sprintf("%s: %v", file, err))
		default:
			return api.Verdict{}, err
		}
	}
	if faults > 1 {
		verdict.Fault += fmt.Sprintf("; %d of the %d files are missing or changed", faults, len(files))
	}
	return verdict, nil
}

var errMissing = errors.New("it is missing")

// CheckFile gives nil if a store has the file as it was uploaded.
func CheckFile(ctx context.Context, file StoredFile, store blobs.Store) error {
	return readFile(ctx, file, store, func(content io.Reader) error {
		_, err := io.Copy(io.Discard, interruptible{ctx, content})
		return err
	})
}

func readFile(ctx context.Context, file StoredFile, store blobs.Store, read func(io.Reader) error) error {
	if store == nil {
		return blobs.ErrNoStore
	}
	stored, err := store.Open(ctx, file.Key())
	if errors.Is(err, fs.ErrNotExist) {
		return errMissing
	}
	if err != nil {
		return api.Unavailable.Errorf("%s cannot be read: %v", file, err)
	}
	defer stored.Close()
	return read(blobs.Checked(stored, file.Attachment))
}

// FileStores say where a restore takes files from, and where it puts them. A backup without files needs neither.
type FileStores struct{ From, To blobs.Store }

func (s FileStores) copy(ctx context.Context, files []StoredFile) error {
	for _, file := range files {
		err := readFile(ctx, file, s.From, func(content io.Reader) error { return s.To.Put(ctx, file.Key(), content) })
		if errors.Is(err, errMissing) && file.HasExpired(time.Now()) {
			continue
		}
		if err != nil {
			return fmt.Errorf("the restore stopped at %s; mend the cause and run it again: %w", file, err)
		}
	}
	return nil
}
