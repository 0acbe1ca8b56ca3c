package postgres

import (
	"errors"
	"log/slog"
	"strings"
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

func open(t *testing.T, url string) *Log { return logtest.Open(t, opener(t, url)).(*Log) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exec(t *testing.T, log *Log, sql string) {
	t.Helper()
	_, err := log.pool.Exec(t.Context(), sql)
	must(t, err)
}

func setting(t *testing.T, log *Log, name string) (value string) {
	t.Helper()
	must(t, log.pool.QueryRow(t.Context(), "SELECT current_setting($1)", name).Scan(&value))
	return value
}

func TestOnOneServer(t *testing.T) {
	server := testservers.Postgres(t)
	must(t, server.Exec(`
		ALTER ROLE postgres SET default_transaction_isolation = 'repeatable read';
		ALTER ROLE postgres SET synchronous_commit = off`))
	t.Run("contract", func(t *testing.T) {
		fresh := func(t *testing.T) logtest.Opener { return opener(t, server.NewDatabase(t)) }
		logtest.Run(t, logtest.Store{Shared: true, New: fresh})
	})
	t.Run("through a pooler in session mode", func(t *testing.T) { sessionPooling(t, server) })
	t.Run("a pooler in transaction mode is refused", func(t *testing.T) { transactionPooling(t, server) })
	for name, rule := range map[string]func(*testing.T, string){
		"nodes that start together share one log":       startTogether,
		"commits are synchronous whatever the default":  synchronous,
		"a lost reply is settled by resending":          lostReply,
		"an append that nobody announces is followed":   unannounced,
		"a log that has gone back takes no more events": rewound,
		"a log without a table of slots gets one":       slotsOfTheFirstRelease,
		"a stalled holder loses its lock":               stalledHolder,
		"a holder that is cut off writes nothing":       cutOffHolder,
		"a closed log gives its locks back":             closedHolder,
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

func stalledHolder(t *testing.T, url string) {
	stalled := open(t, url)
	stalled.lease = logtest.ShortLease
	logtest.StalledHolder(t, stalled, open(t, url))
}

func cutOffHolder(t *testing.T, url string) {
	holder, next := open(t, url), open(t, url)
	held, _ := logtest.Lock(t, holder, "a")
	exec(t, next, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE datname = current_database() AND state = 'idle in transaction'`)
	logtest.Lock(t, next, "a")
	if _, err := holder.Append(held, logtest.Batch("t/definition/a", 0, 1)); !errors.Is(err, record.ErrLockLost) {
		t.Fatal(err)
	}
	logtest.Append(t, holder, logtest.Batch("t/definition/a", 0, 1))
}

func closedHolder(t *testing.T, url string) {
	holder := open(t, url)
	held, _ := logtest.Lock(t, holder, "a")
	must(t, holder.Close())
	<-held.Done()
	logtest.Lock(t, open(t, url), "a")
}

func synchronous(t *testing.T, url string) {
	if got := setting(t, open(t, url), "synchronous_commit"); got != "on" {
		t.Fatal(got)
	}
}

func sessionPooling(t *testing.T, server *testservers.PostgresServer) {
	through, direct := server.PgBouncer(t, "session"), server.NewDatabase(t)
	pooled := open(t, through(direct)+"&statement_timeout=77s")
	neighbour := open(t, through(server.NewDatabase(t)))
	logtest.Append(t, neighbour, logtest.Batch("t/instance/a", 0, 1))
	followed, batch := logtest.Collect(t, pooled, 0, 2), logtest.Batch("t/instance/a", 0, 2)
	logtest.Append(t, open(t, direct), batch)
	logtest.Same(t, followed(), batch)
	logtest.Append(t, pooled, logtest.Batch("t/instance/a", 2, 1))
	for name, want := range map[string]string{"synchronous_commit": "on", "statement_timeout": "77s"} {
		if got := setting(t, pooled, name); got != want {
			t.Errorf("%s is %s", name, got)
		}
	}
}

func transactionPooling(t *testing.T, server *testservers.PostgresServer) {
	through := server.PgBouncer(t, "transaction")
	if _, err := opener(t, through(server.NewDatabase(t)))(); !errors.Is(err, errSharedSessions) {
		t.Fatal(err)
	}
}

func TestOverTLS(t *testing.T) {
	certificate := testservers.NewCertificate(t)
	url := strings.Replace(testservers.PostgresWithTLS(t, certificate).URL, "disable", "verify-full", 1)
	if _, err := opener(t, url)(); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Fatalf("with an unknown authority: %v", err)
	}
	url += "&sslrootcert=" + certificate.File
	followed, batch := logtest.Collect(t, open(t, url), 0, 2), logtest.Batch("t/instance/a", 0, 2)
	logtest.Append(t, open(t, url), batch)
	logtest.Same(t, followed(), batch)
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
	log := open(t, url)
	logtest.Append(t, log, logtest.Batch("t/instance/a", 0, 1))
	followed, batch := logtest.Collect(t, log, 1, 1), logtest.Batch("t/instance/b", 0, 1)
	if _, err := log.pool.Exec(t.Context(), `INSERT INTO flowledger_appends VALUES (2, 0, 1, 't/instance/b', $1)`,
		record.Encode(nil, batch)); err != nil {
		t.Fatal(err)
	}
	logtest.Same(t, followed(), batch)
}

func rewound(t *testing.T, url string) {
	log := open(t, url)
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
