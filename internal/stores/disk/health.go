package disk

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cockroachdb/pebble/v2"
)

var (
	// ErrFull passes when room is made.
	ErrFull = errors.New("the disk is full")
	// ErrFailed lasts until the process starts again.
	ErrFailed = errors.New("the disk has failed; check it, then restart the server")

	// A database that is open waits for room. Opening or closing one gives up.
	errWaitingForRoom = fmt.Errorf("%w; make room, and writing resumes by itself", ErrFull)
	errGaveUp         = fmt.Errorf("%w; make room, then run the command again", ErrFull)
)

// health knows whether a database can write.
type health struct {
	logger  *slog.Logger
	opened  atomic.Bool
	damaged atomic.Bool

	mu       sync.Mutex
	writable context.Context
	stop     context.CancelCauseFunc
	waiting  int // writes that wait for room
	failure  error
}

func newHealth(logger *slog.Logger) *health {
	h := &health{logger: logger}
	h.writable, h.stop = context.WithCancelCause(context.Background())
	return h
}

// Writable gives a context that ends, with ErrFull or ErrFailed as its cause,
// when writes cannot go on. Once they can again, it gives a new one.
func (h *health) Writable() context.Context {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.writable
}

// Damaged reports whether a read has met a corrupt file.
func (h *health) Damaged() bool { return h.damaged.Load() }

// Fail refuses all further writes, and returns the error that they get.
func (h *health) Fail(cause error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.failure == nil {
		h.failure = fmt.Errorf("%w: %w", ErrFailed, cause)
		h.logger.Error(h.failure.Error())
		h.stop(h.failure)
		h.writable, h.stop = context.WithCancelCause(context.Background())
		h.stop(h.failure)
	}
	return h.failure
}

func (h *health) beginWaiting() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.waiting++
	if h.waiting == 1 {
		if h.opened.Load() {
			h.logger.Error(errWaitingForRoom.Error())
		}
		h.stop(errWaitingForRoom)
	}
}

func (h *health) endWaiting() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.waiting--
	if h.waiting == 0 && h.failure == nil {
		h.logger.Info("the disk has room again")
		h.writable, h.stop = context.WithCancelCause(context.Background())
	}
}

func (h *health) noteDamage(info pebble.DataCorruptionInfo) {
	if !h.damaged.Swap(true) {
		h.logger.Error("a stored file is damaged", "file", info.Path)
	}
}

// noteBackground hears of a failed flush or compaction. Pebble tries again at
// once, so the pause keeps a lasting fault from taking a core.
func (h *health) noteBackground(err error) {
	h.logger.Error("background work on the disk failed", "error", err)
	time.Sleep(retryPause)
}

type pebbleLogger struct{ *health }

func (l pebbleLogger) Infof(format string, args ...any) { l.logger.Debug(fmt.Sprintf(format, args...)) }

func (l pebbleLogger) Errorf(format string, args ...any) {
	l.logger.Error(fmt.Sprintf(format, args...))
}

// Fatalf must not return, and is also called on Pebble's own goroutines, where
// a panic would end the process. So it fails the database and parks its caller.
func (l pebbleLogger) Fatalf(format string, args ...any) {
	_ = l.Fail(fmt.Errorf(format, args...))
	select {}
}
