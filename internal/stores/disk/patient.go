package disk

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/internal/base/retry"
)

const retryPause = 100 * time.Millisecond

// patientFS hides a full disk from Pebble, which cannot go on after a failed
// write: the write waits for room, while the database's health turns callers
// away. A failed fsync is never repeated, since it may have dropped the data.
type patientFS struct {
	vfs.FS
	health *health
}

// persist repeats a write for as long as it fails for lack of room.
func (h *health) persist(write func() error) error {
	err := write()
	if err == nil || !vfs.IsNoSpaceError(err) {
		return err
	}
	h.beginWaiting()
	defer h.endWaiting()
	return retry.Until(context.Background(), backoff.NewConstantBackOff(retryPause), func() error {
		err := write()
		if err != nil && !vfs.IsNoSpaceError(err) {
			return backoff.Permanent(err)
		}
		return err
	})
}

func (p patientFS) open(open func() (vfs.File, error)) (vfs.File, error) {
	file := &patientFile{health: p.health}
	err := p.health.persist(func() (err error) {
		file.File, err = open()
		return err
	})
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (p patientFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return p.open(func() (vfs.File, error) { return p.FS.Create(name, category) })
}

func (p patientFS) ReuseForWrite(from, to string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return p.open(func() (vfs.File, error) { return p.FS.ReuseForWrite(from, to, category) })
}

func (p patientFS) Rename(from, to string) error {
	return p.health.persist(func() error { return p.FS.Rename(from, to) })
}

func (p patientFS) Unwrap() vfs.FS { return p.FS }

type patientFile struct {
	vfs.File
	health *health
}

func (f *patientFile) Write(data []byte) (written int, err error) {
	err = f.health.persist(func() error {
		n, err := f.File.Write(data[written:])
		written += n
		return err
	})
	return written, err
}
