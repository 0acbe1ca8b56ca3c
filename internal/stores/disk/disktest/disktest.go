// Package disktest is a disk in memory that tests can fill up or break.
package disktest

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/stores/disk"
)

// Disk is a file system. Memory is what it holds, and can be cloned as a power loss would leave it.
type Disk struct {
	vfs.FS
	Memory *vfs.MemFS
	// Full refuses new files and writes, and Broken refuses every fsync of the journal.
	Full, Broken atomic.Bool
}

// New makes an empty disk.
func New() *Disk {
	d := &Disk{Memory: vfs.NewCrashableMem()}
	d.FS = errorfs.Wrap(d.Memory, errorfs.InjectorFunc(func(op errorfs.Op) error {
		switch op.Kind {
		case errorfs.OpCreate, errorfs.OpFileWrite, errorfs.OpReuseForWrite:
			if d.Full.Load() {
				return syscall.ENOSPC
			}
		case errorfs.OpFileSync, errorfs.OpFileSyncData:
			if d.Broken.Load() && strings.HasSuffix(op.Path, ".log") {
				return syscall.EIO
			}
		}
		return nil
	}))
	return d
}

// MakeRoom ends a full disk, and repeats what was refused until it succeeds. That needs
// the real clock: Pebble holds a mutex while a write waits for room, which stops a fake one.
func (d *Disk) MakeRoom(t testing.TB, refused func() error) {
	t.Helper()
	d.Full.Store(false)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	err := retry.Until(ctx, retry.Pauses(50*time.Millisecond), func() error {
		err := refused()
		// A Close or an Open that the full disk held up keeps the folder until it ends.
		if err != nil && !errors.Is(err, disk.ErrFull) && !strings.Contains(err.Error(), "folder is in use") {
			return backoff.Permanent(err)
		}
		return err
	})
	if err != nil {
		t.Fatal("refused, though there is room: ", err)
	}
}

// GetDiskUsage tells whether the disk is full.
func (d *Disk) GetDiskUsage(string) (vfs.DiskUsage, error) {
	const size = 1 << 30
	if d.Full.Load() {
		return vfs.DiskUsage{TotalBytes: size, UsedBytes: size}, nil
	}
	return vfs.DiskUsage{TotalBytes: size, AvailBytes: size}, nil
}
