package passwords

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/sorted"
)

const (
	failuresSpace projections.Space = "wrong-passwords-1"
	// sweep is how many old counts a write removes. That is more than it adds, so they cannot pile up.
	sweep = 16
	// A store that has not answered within sharingPatience is left alone for sharingPause.
	sharingPatience, sharingPause = 500 * time.Millisecond, 5 * time.Second
)

// sharedFailures counts wrong passwords in views that several nodes use. Each count is a document, with an entry by
// the end of its window. The checkpoint holds their number, and a random word by which racing writes are told.
//
// It never fails: without the views it counts nothing, and each node's own counts remain.
type sharedFailures struct {
	views  projections.Views // nil if no other node uses them
	logger *slog.Logger
	most   int
	// pausedUntil is in Unix nanoseconds.
	pausedUntil atomic.Int64
}

// key is of one length, and keeps out of the store a password that was typed as a name.
func (l Limit) key() string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %d", l.who, l.most))
	return string(digest[:16])
}

func (f failures) entry(key string) string { return sorted.Time(f.until) + key }

func (f failures) document(key string) projections.Document {
	return projections.Document{Key: key, Value: []byte(sorted.Time(f.until) + strconv.Itoa(f.count))}
}

func failuresOf(document []byte) failures {
	if len(document) <= sorted.Width {
		return failures{}
	}
	count, _ := strconv.Atoi(string(document[sorted.Width:]))
	return failures{count: count, until: sorted.TimeAt(string(document))}
}

// counts gives one for each limit.
func (s *sharedFailures) counts(ctx context.Context, limits []Limit) []failures {
	counts := make([]failures, len(limits))
	s.try(ctx, func(ctx context.Context) error {
		_, err := s.read(ctx, limits, counts)
		return err
	})
	return counts
}

func (s *sharedFailures) read(ctx context.Context, limits []Limit, into []failures) (checkpoint string, err error) {
	keys := make([]string, len(limits))
	for i, l := range limits {
		keys[i] = l.key()
	}
	documents, checkpoint, err := s.views.Get(ctx, failuresSpace, keys)
	for i, document := range documents {
		into[i] = failuresOf(document)
	}
	return checkpoint, err
}

// add counts one wrong password against each limit.
func (s *sharedFailures) add(ctx context.Context, limits []Limit, now time.Time) {
	s.change(ctx, limits, now, func(f failures) failures { return f.andOneMore(now) })
}

// forget takes a limit's count back to nothing.
func (s *sharedFailures) forget(ctx context.Context, l Limit, now time.Time) {
	s.change(ctx, []Limit{l}, now, func(f failures) failures { return failures{until: f.until} })
}

func (s *sharedFailures) change(ctx context.Context, limits []Limit, now time.Time, next func(failures) failures) {
	s.try(ctx, func(ctx context.Context) error {
		return retry.Until(ctx, retry.Pauses(20*time.Millisecond), func() error {
			err := s.write(ctx, limits, now, next)
			if err != nil && !errors.Is(err, projections.ErrCheckpointMoved) {
				return backoff.Permanent(err)
			}
			return err
		})
	})
}

func (s *sharedFailures) write(ctx context.Context, limits []Limit, now time.Time, next func(failures) failures) error {
	before := make([]failures, len(limits))
	checkpoint, err := s.read(ctx, limits, before)
	if err != nil {
		return err
	}
	number, _, _ := strings.Cut(checkpoint, " ")
	held, _ := strconv.Atoi(number)

	var changes projections.Changes
	written, crowded := map[string]bool{}, false
	for i, l := range limits {
		key, was, is := l.key(), before[i], next(before[i])
		switch {
		case is == was:
			continue
		case was.until.IsZero() && held >= s.most:
			crowded = true
			continue
		case was.until.IsZero():
			changes.Add, held = append(changes.Add, is.entry(key)), held+1
		case !is.until.Equal(was.until):
			changes.Add, changes.Remove = append(changes.Add, is.entry(key)), append(changes.Remove, was.entry(key))
		}
		changes.Put, written[key] = append(changes.Put, is.document(key)), true
	}
	if len(written) == 0 && !crowded {
		return nil
	}
	over, _, err := s.views.Scan(ctx, failuresSpace, []projections.Range{{To: sorted.Time(now), Limit: sweep}})
	if err != nil {
		return err
	}
	for _, entry := range over[0] {
		if key := entry[sorted.Width:]; !written[key] {
			changes.Remove, changes.Delete, held = append(changes.Remove, entry), append(changes.Delete, key), held-1
		}
	}
	return s.views.Commit(ctx, failuresSpace, checkpoint, strconv.Itoa(held)+" "+rand.Text(), changes)
}

// try goes on after its caller has left, or hanging up would keep a guess from being counted.
func (s *sharedFailures) try(ctx context.Context, work func(context.Context) error) {
	if s.views == nil || time.Now().UnixNano() < s.pausedUntil.Load() {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sharingPatience)
	defer cancel()
	if err := work(ctx); err != nil {
		s.pausedUntil.Store(time.Now().Add(sharingPause).UnixNano())
		s.logger.Warn("counting wrong passwords on this node alone, since the views do not answer", "error", err)
	}
}
