package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
	"github.com/flowledger/flowledger/internal/stores/log/record"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

var errLost = errors.New("the store is lost")

// failing loses its store halfway through a load.
type failing struct{ record.Restorable }

func (f failing) AppendAll(ctx context.Context, batches [][]events.Event) error {
	return errors.Join(f.Restorable.AppendAll(ctx, batches[:len(batches)/2]), errLost)
}

func TestAFailedRestoreOpensForNoServerAndBlocksNoOther(t *testing.T) {
	for name, start := range map[string]func(*testing.T) string{
		"embedded":     func(*testing.T) string { return "" },
		"PostgreSQL":   func(t *testing.T) string { return testservers.Postgres(t).URL },
		"EventStoreDB": func(t *testing.T) string { return esdbtest.Start(t).URL },
	} {
		t.Run(name, func(t *testing.T) {
			url, dir, ctx := start(t), t.TempDir(), t.Context()
			serve := func() (events.Log, error) { return stores.OpenLog(ctx, url, dir, nil) }
			into := failing{openIn(t, url, dir)}
			if err := Restore(ctx, bytes.NewReader(backupOf(t, sample(4).log(t))), into, FileStores{}, nil); !errors.Is(err,
				errLost) {
				t.Fatal(err)
			}
			must(t, into.Close())
			if _, err := serve(); !errors.Is(err, record.ErrUnfinished) {
				t.Fatal(err)
			}

			other, again := awkward(), openIn(t, url, dir)
			must(t, Restore(ctx, bytes.NewReader(backupOf(t, other.log(t))), again, FileStores{}, nil))
			must(t, again.Close())
			logtest.Same(t, logtest.All(t, logtest.Open(t, serve)), slices.Concat(other...))
		})
	}
}

// changing is a file that someone edits once the restore has begun.
type changing struct {
	record.Restorable
	file []byte
}

func (c changing) BeginRestore(ctx context.Context, format int) error {
	copy(c.file[bytes.Index(c.file, []byte("fine")):], "fire")
	return c.Restorable.BeginRestore(ctx, format)
}

func TestOnlyWhatWasVerifiedIsRestored(t *testing.T) {
	file := backupOf(t, sample(1).log(t))
	err := Restore(t.Context(), bytes.NewReader(file), changing{openLog(t, stores.Memory), file}, FileStores{}, nil)
	if err == nil || !strings.Contains(err.Error(), "the file changed") {
		t.Fatal(err)
	}
}

// raisedMeanwhile is a log whose format another node raises just before its head is read.
type raisedMeanwhile struct{ events.Log }

func (r raisedMeanwhile) Head(ctx context.Context) (events.Position, error) {
	if err := r.RaiseFormat(ctx, events.FormatVersion); err != nil {
		return 0, err
	}
	return r.Log.Head(ctx)
}

func restoredFormat(t *testing.T, file []byte) int {
	into := openLog(t, stores.Memory)
	must(t, Restore(t.Context(), bytes.NewReader(file), into, FileStores{}, nil))
	format, err := into.Format(t.Context())
	must(t, err)
	return format
}

func TestBackupsSealsAndRestoredLogsHaveTheFormatThatTheyNeed(t *testing.T) {
	for _, h := range []history{sample(1), nil} {
		for want, log := range map[int]func() events.Log{
			events.FirstFormat:   func() events.Log { return h.log(t) },
			events.FormatVersion: func() events.Log { return raisedMeanwhile{h.log(t)} },
		} {
			file, seal := backupOf(t, log()), sealOf(t, log())
			if !bytes.HasPrefix(file, fmt.Appendf(nil, `{"format":%d,`, want)) ||
				!bytes.HasPrefix(seal, fmt.Appendf(nil, `{"seal":%d,`, want)) || restoredFormat(t, file) != want {
				t.Errorf("%.20s and %.20s, want format %d", file, seal, want)
			}
		}
	}
}

func TestARestoreTrustsEventsOverTheFormatThatTheFileStates(t *testing.T) {
	h := sample(1)
	h[2][0].Type = "SomethingNew"
	if format := restoredFormat(t, backupOf(t, h.rehashed().log(t))); format != events.FormatVersion {
		t.Fatal(format)
	}
}
