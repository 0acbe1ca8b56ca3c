package postgres

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

const waitingSQL = `FROM pg_stat_activity WHERE wait_event = 'SyncRep'`

// replicated is a primary with a synchronous standby, and two nodes on it.
type replicated struct {
	*testing.T
	primary, standby *testservers.PostgresServer
	writer, other    *Log
	// acknowledged is all that a failover must keep.
	acknowledged []events.Event
}

func TestNothingIsAcknowledgedOrReadUntilTheStandbyHasIt(t *testing.T) {
	r := &replicated{T: t, primary: testservers.Postgres(t)}
	for _, setting := range []string{
		"synchronous_standby_names = '*'", "client_min_messages = error",
		"fsync = off", "wal_retrieve_retry_interval = '20ms'", // These only make restarts quick.
	} {
		must(t, r.primary.Exec("ALTER SYSTEM SET "+setting))
	}
	r.standby = r.primary.Standby(t)
	must(t, r.standby.Exec("ALTER SYSTEM RESET synchronous_standby_names"))
	r.restartPrimary()
	r.writer, r.other = open(t, r.primary.URL+"&pool_max_conns=32"), open(t, r.primary.URL+"&pool_max_conns=32")
	r.settle(r.next())
	if err := open(t, r.standby.URL).Writable(t.Context()); !errors.Is(err, errReadOnly) {
		t.Fatalf("on the standby: %v", err)
	}
	r.givingUpLeavesTheCommitHidden()

	for _, endWait := range []func(){
		func() { must(t, r.primary.Exec(`SELECT pg_cancel_backend(pid) `+waitingSQL)) },
		func() { must(t, r.primary.Exec(`SELECT pg_terminate_backend(pid) `+waitingSQL)) },
		r.restartPrimary,
	} {
		batch := r.commitLocally(endWait)
		r.standby.Start()
		r.settle(batch)
	}

	r.commitLocally(r.restartPrimary)
	r.primary.Kill()
	r.standby.Start()
	must(t, r.standby.Exec(`SELECT pg_promote()`))
	logtest.Same(t, logtest.All(t, open(t, r.standby.URL)), r.acknowledged)
}

// givingUpLeavesTheCommitHidden has a write time out. Readers must go on as before.
func (r *replicated) givingUpLeavesTheCommitHidden() {
	batch := r.next()
	r.stopStandby()
	ctx, giveUp := context.WithCancel(r.Context())
	failed := make(chan error)
	go func() { failed <- r.writer.AppendAll(ctx, [][]events.Event{batch}) }()
	r.until(r.isWaiting)
	giveUp()
	if <-failed == nil {
		r.Fatal("acknowledged without the standby")
	}
	r.unanswered("a resend", func(ctx context.Context) error { _, err := r.other.Append(ctx, batch); return err })
	must(r.T, r.isWaiting())
	logtest.Same(r.T, logtest.All(r.T, r.other), r.acknowledged)
	r.standby.Start()
	r.settle(batch)
}

// commitLocally gives an append that the primary shows and the standby lacks. No node may answer for it.
func (r *replicated) commitLocally(endWait func()) []events.Event {
	batch := r.next()
	r.stopStandby()
	failed := make(chan error)
	go func() { _, err := r.writer.Append(r.Context(), batch); failed <- err }()
	r.until(r.isWaiting)
	endWait()
	if <-failed == nil {
		r.Fatal("acknowledged without the standby")
	}
	for _, log := range []*Log{r.writer, r.other} {
		r.until(func() error {
			local, err := log.read(r.Context(), pageSQL, 0, 100, 1<<20)
			if err == nil && len(local) != len(r.acknowledged)+len(batch) {
				r.Fatalf("the primary shows %d events", len(local))
			}
			return err
		})
		r.unanswered("a resend", func(ctx context.Context) error { _, err := log.Append(ctx, batch); return err })
		r.unanswered("the head", func(ctx context.Context) error { _, err := log.Head(ctx); return err })
		r.unanswered("a page", func(ctx context.Context) error { _, err := log.ReadAll(ctx, 0, 100); return err })
		r.unanswered("the stream", func(ctx context.Context) error {
			_, err := log.ReadStream(ctx, batch[0].Stream, 0, 100)
			return err
		})
		r.unanswered("a follower", func(ctx context.Context) error {
			return log.Follow(ctx, events.Position(len(r.acknowledged)), func([]events.Event) error {
				r.Error("a follower got what the standby lacks")
				return nil
			})
		})
	}
	return batch
}

// settle resends an append until it is acknowledged, and finds it on the other node.
func (r *replicated) settle(batch []events.Event) {
	r.until(func() error { _, err := r.writer.Append(r.Context(), batch); return err })
	r.acknowledged = slices.Concat(r.acknowledged, batch)
	logtest.Same(r.T, logtest.Collect(r.T, r.other, 0, len(r.acknowledged))(), r.acknowledged)
	r.until(func() error { return r.writer.Writable(r.Context()) })
	r.until(func() error { return r.primary.Exec(`SELECT 1 / (count(*) = 0)::integer ` + waitingSQL) })
}

func (r *replicated) next() []events.Event {
	return logtest.Batch("t/instance/a", len(r.acknowledged), 2)
}

func (r *replicated) stopStandby() {
	r.standby.Kill()
	r.until(func() error {
		if !errors.Is(r.writer.Writable(r.Context()), errStandbyAway) {
			return errors.New("the standby is not missed")
		}
		return nil
	})
}

func (r *replicated) restartPrimary() {
	r.primary.Kill()
	r.primary.Start()
}

// isWaiting fails unless a commit waits for the standby.
func (r *replicated) isWaiting() error { return r.primary.Exec(`SELECT 1 / count(*) ` + waitingSQL) }

// unanswered gives a call a moment in which it must not succeed.
func (r *replicated) unanswered(what string, call func(context.Context) error) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), 50*time.Millisecond)
	defer cancel()
	if call(ctx) == nil {
		r.Errorf("%s was answered without the standby", what)
	}
}

func (r *replicated) until(try func() error) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
	defer cancel()
	must(r.T, retry.Until(ctx, retry.Pauses(50*time.Millisecond), try))
}
