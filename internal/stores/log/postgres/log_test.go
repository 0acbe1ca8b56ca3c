package postgres

import (
	"errors"
	"log/slog"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
	"github.com/flowledger/flowledger/internal/stores/log/record"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func opener(t testing.TB, url string) logtest.Opener {
	return func() (events.Log, error) { return Open(t.Context(), url, slog.New(slog.DiscardHandler)) }
}

func exec(t *testing.T, log events.Log, sql string) {
	t.Helper()
	if _, err := log.(*Log).pool.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
}

func TestOnOneServer(t *testing.T) {
	server := testservers.Postgres(t)
	if err := server.Exec(
		`ALTER ROLE postgres SET default_transaction_isolation = 'repeatable read'; ALTER ROLE postgres SET synchronous_commit = off`,
	); err != nil {
		t.Fatal(err)
	}
	t.Run("contract", func(t *testing.T) {
		logtest.Run(t,
			logtest.Store{Shared: true, New: func(t *testing.T) logtest.Opener { return opener(t, server.NewDatabase(t)) }})
	})
	for name, rule := range map[string]func(*testing.T, string){
		"nodes that start together share one log":       startTogether,
		"commits are synchronous whatever the default":  synchronous,
		"a lost reply is settled by resending":          lostReply,
		"an append that nobody announces is followed":   unannounced,
		"a log that has gone back takes no more events": rewound,
	} {
		t.Run(name, func(t *testing.T) { rule(t, server.NewDatabase(t)) })
	}
	t.Run("killing the server loses nothing", func(t *testing.T) {
		logtest.Outage(t, logtest.Open(t, opener(t, server.NewDatabase(t))), server.Kill, server.Start)
	})
}

func startTogether(t *testing.T, url string) {
	var ids [4]string
	var wg sync.WaitGroup
	for i := range ids {
		wg.Go(func() { ids[i] = logtest.Open(t, opener(t, url)).ID() })
	}
	wg.Wait()
	if ids != [...]string{ids[0], ids[0], ids[0], ids[0]} {
		t.Fatal(ids)
	}
}

func synchronous(t *testing.T, url string) {
	var setting string
	if err := logtest.Open(t, opener(t, url)).(*Log).pool.QueryRow(
		t.Context(),
		"SHOW synchronous_commit",
	).Scan(
		&setting,
	); setting != "on" {
		t.Fatal(setting, err)
	}
}

func lostReply(t *testing.T, url string) {
	proxy := testservers.NewProxy(t, url)
	log := logtest.Open(t, opener(t, proxy.URL))
	var written []events.Event
	// The proxy may pick a reply to the listener instead, so go on until an append is hit.
	for lost := false; !lost; {
		logtest.Append(t, log, logtest.Batch("t/instance/a", len(written), 1))
		batch := logtest.Batch("t/instance/a", len(written)+1, 2)
		proxy.LoseNextReply()
		_, err := log.Append(t.Context(), batch)
		lost = err != nil
		logtest.Append(t, log, batch)
		written = logtest.All(t, log)
		logtest.Same(t, written[batch[0].Revision:], batch)
	}
	logtest.Same(t, logtest.Collect(t, log, 0, len(written))(), written)
}

func unannounced(t *testing.T, url string) {
	log := logtest.Open(t, opener(t, url)).(*Log)
	logtest.Append(t, log, logtest.Batch("t/instance/a", 0, 1))
	followed, batch := logtest.Collect(t, log, 1, 1), logtest.Batch("t/instance/b", 0, 1)
	if _, err := log.pool.Exec(t.Context(), `INSERT INTO flowledger_appends VALUES (2, 0, 1, 't/instance/b', $1)`,
		record.Encode(nil, batch)); err != nil {
		t.Fatal(err)
	}
	logtest.Same(t, followed(), batch)
}

func rewound(t *testing.T, url string) {
	log := logtest.Open(t, opener(t, url))
	logtest.Append(t, log, logtest.Batch("t/instance/a", 0, 1))
	exec(t, log, "DELETE FROM flowledger_appends")
	if _, err := log.Append(t.Context(), logtest.Batch("t/instance/b", 0, 5)); !errors.Is(err, record.ErrRewound) {
		t.Fatal(err)
	}
	logtest.Same(t, logtest.All(t, logtest.Open(t, opener(t, url))), nil)
}

func BenchmarkInstances(b *testing.B) {
	logtest.Benchmark(b, logtest.Open(b, opener(b, testservers.Postgres(b).URL)))
}
