package esdb

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
	"github.com/flowledger/flowledger/internal/stores/log/logtest"
	"github.com/flowledger/flowledger/internal/stores/log/record"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func opener(t testing.TB, url string) logtest.Opener {
	return func() (events.Log, error) { return Open(t.Context(), url, slog.New(slog.DiscardHandler)) }
}

func open(t *testing.T, url string) *Log { return logtest.Open(t, opener(t, url)).(*Log) }

// contract gives each rule a prefix of its own on one server.
func contract(t *testing.T, url string) {
	if !strings.Contains(url, "?") {
		url += "?"
	}
	fresh := func(t *testing.T) logtest.Opener { return opener(t, url+"&prefix=test-"+rand.Text()) }
	logtest.Run(t, logtest.Store{Shared: true, New: fresh})
}

func TestContractOnTheStandIn(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	contract(t, esdbtest.Start(t).URL)
}

func TestContractOnARealServer(t *testing.T) {
	url := os.Getenv("FLOWLEDGER_TEST_ESDB")
	if url == "" {
		t.Skip("FLOWLEDGER_TEST_ESDB names no server")
	}
	contract(t, url)
}

func TestKillingTheServerLosesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	server := esdbtest.Start(t)
	logtest.Outage(t, open(t, server.URL), server.Kill, server.Start)
}

func TestAStalledHolderLosesItsLock(t *testing.T) {
	server := esdbtest.Start(t)
	stalled, waiter := open(t, server.URL), open(t, server.URL)
	stalled.lease, waiter.lease = logtest.ShortLease, logtest.ShortLease
	logtest.StalledHolder(t, stalled, waiter)
}

func TestALockIsNotGivenBackWhileAnAppendMayStillLand(t *testing.T) {
	server := esdbtest.Start(t)
	log := open(t, server.URL)
	held, unlock := logtest.Lock(t, log, "a")
	server.LoseReplies(2)
	if _, err := log.Append(held, logtest.Batch("t/definition/a", 0, 1)); err == nil {
		t.Fatal("the append was confirmed")
	}
	unlock()
	if _, err := log.take(t.Context(), log.names.lock("a")); !errors.Is(err, errTaken) {
		t.Fatal(err)
	}
}

func TestALostReplyIsSettledByResending(t *testing.T) {
	server := esdbtest.Start(t)
	log, first, second := open(t, server.URL), logtest.Batch("t/instance/a", 0, 2), logtest.Batch("t/instance/a", 2, 2)
	server.LoseReplies(1)
	logtest.Append(t, log, first)

	server.LoseReplies(2)
	if _, err := log.Append(t.Context(), second); err == nil || errors.Is(err, events.ErrConflict) {
		t.Fatalf("with every reply lost: %v", err)
	}
	position := logtest.Append(t, log, second)
	all := logtest.All(t, log)
	logtest.Same(t, all, slices.Concat(first, second))
	if all[3].Position != position {
		t.Errorf("settled at %d, stored at %d", position, all[3].Position)
	}
}

func TestAnAppendIsJudgedOnlyByWhatCanBeRead(t *testing.T) {
	server := esdbtest.Start(t)
	log := open(t, server.URL)
	for _, revision := range []int{0, 2} {
		batch := logtest.Batch("t/instance/a", revision, 2)
		server.Lag(4)
		position := logtest.Append(t, log, batch)
		if resent := logtest.Append(t, log, batch); resent != position {
			t.Errorf("resent at %d, stored at %d", resent, position)
		}

		winner := logtest.Batch("t/instance/b", revision, 2)
		server.Lag(4)
		logtest.Append(t, log, winner)
		_, err := log.Append(t.Context(), logtest.Batch("t/instance/b", revision, 3))
		if !errors.Is(err, events.ErrConflict) {
			t.Fatal(err)
		}
		found, err := log.ReadStream(t.Context(), "t/instance/b", revision, 9)
		if err != nil {
			t.Fatal(err)
		}
		logtest.Same(t, found, winner)
	}
}

func TestALogIsMadeAndRaisedThoughReadsLag(t *testing.T) {
	server := esdbtest.Start(t)
	server.Lag(4)
	log := open(t, server.URL)
	server.Lag(4)
	for _, format := range []int{7, 8} {
		if err := log.RaiseFormat(t.Context(), format); err != nil {
			t.Fatal(err)
		}
	}
	if format, err := log.Format(t.Context()); format != 8 {
		t.Fatal(format, err)
	}
}

func TestAReadThatIsCutIsNoShortStream(t *testing.T) {
	server := esdbtest.Start(t)
	log, batch := open(t, server.URL), logtest.Batch("t/instance/a", 0, 3)
	logtest.Append(t, log, batch)
	server.CutReads(2)
	if list, err := log.ReadStream(t.Context(), "t/instance/a", 0, 9); err == nil {
		t.Fatalf("read %d events", len(list))
	}
	server.CutReads(1)
	logtest.Same(t, logtest.All(t, log), batch)
}

func TestAPageIsCompletedWhenItEndsInsideAnAppend(t *testing.T) {
	log, batch := open(t, esdbtest.Start(t).URL), logtest.Batch("t/instance/a", 0, 10*minPage)
	logtest.Append(t, log, batch)
	page, err := log.ReadAll(t.Context(), 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	logtest.Same(t, page, batch)
}

func TestPrefixesKeepLogsApart(t *testing.T) {
	server := esdbtest.Start(t)
	short, long := open(t, server.URL+"&prefix=app"), open(t, server.URL+"&prefix=app-2")
	batch := logtest.Batch("t/instance/a", 0, 1)
	logtest.Append(t, long, logtest.Batch("t/instance/a", 0, 1))
	logtest.Append(t, short, batch)
	logtest.Same(t, logtest.All(t, short), batch)
	logtest.Same(t, logtest.Collect(t, short, 0, 1)(), batch)
}

func TestOthersEventsArePassedThoughNoCallerWaitsForThat(t *testing.T) {
	server := esdbtest.Start(t)
	quiet, busy := open(t, server.URL+"&prefix=quiet"), open(t, server.URL+"&prefix=busy")
	logtest.Append(t, busy, logtest.Batch("t/instance/a", 0, 1))
	theirs, err := busy.Head(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	late, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := quiet.Head(late); err == nil {
		t.Fatal("a caller who had no time got an answer")
	}
	quiet.passing.Lock()
	defer quiet.passing.Unlock()
	if from := quiet.resumeFrom(0); from < theirs {
		t.Errorf("the next read begins at %d, before their event at %d", from, theirs)
	}
}

func TestNodesThatStartTogetherShareOneLog(t *testing.T) {
	server := esdbtest.Start(t)
	var ids [4]string
	var wg sync.WaitGroup
	for i := range ids {
		wg.Go(func() { ids[i] = open(t, server.URL).ID() })
	}
	wg.Wait()
	if ids != [...]string{ids[0], ids[0], ids[0], ids[0]} {
		t.Fatal(ids)
	}
}

func TestFollowingFromPastTheEndIsRefused(t *testing.T) {
	if err := open(t, esdbtest.Start(t).URL).Follow(t.Context(), 1<<40, nil); err == nil ||
		!strings.Contains(err.Error(), "the log ends at 0") {
		t.Fatal(err)
	}
}

func TestAWipedServerIsNoticed(t *testing.T) {
	server := esdbtest.Start(t)
	log := open(t, server.URL)
	server.Kill()
	server.Wipe()
	server.Start()
	_, head := log.Head(t.Context())
	_, appending := log.Append(t.Context(), logtest.Batch("t/instance/a", 0, 1))
	if !errors.Is(head, record.ErrRewound) || !errors.Is(appending, record.ErrRewound) {
		t.Fatal(head, appending)
	}
}

func TestEveryKindOfClusterURLReachesTheLeader(t *testing.T) {
	leader := esdbtest.Start(t)
	follower := esdbtest.StartWith(t, esdbtest.Options{Leader: leader})
	batch := logtest.Batch("t/instance/a", 0, 2)
	logtest.Append(t, open(t, leader.URL), batch)
	for _, hosts := range []string{
		"esdb://" + follower.Address, "esdb+discover://" + follower.Address,
		"esdb://" + follower.Address + "," + leader.Address,
	} {
		log := open(t, hosts+"?tls=false&nodePreference=follower")
		logtest.Same(t, logtest.All(t, log), batch)
		logtest.Same(t, logtest.Collect(t, log, 0, 2)(), batch)
	}
}

func TestTLSAndCredentials(t *testing.T) {
	certificate := testservers.NewCertificate(t)
	authority := certificate.File
	server := esdbtest.StartWith(t, esdbtest.Options{Certificate: &certificate.Certificate, Credentials: "ops:s3/cret"})
	logtest.Append(t, open(t, "esdb://ops:s3%2Fcret@"+server.Address+"?tlsCaFile="+authority),
		logtest.Batch("t/instance/a", 0, 1))
	for url, want := range map[string]string{
		"esdb://ops:wrong@" + server.Address + "?tlsCaFile=" + authority: "authentication failed",
		"esdb://ops:s3%2Fcret@" + server.Address:                         "certificate",
	} {
		if _, err := opener(t, url)(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
}

func TestACallEndsWithItsContextWhileTheClientConnects(t *testing.T) {
	server := esdbtest.Start(t)
	log := open(t, server.URL)
	server.Kill()
	if _, err := log.Head(t.Context()); err == nil {
		t.Fatal("a killed server answered")
	}
	silent, err := net.Listen("tcp", server.Address)
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	accepted := make(chan net.Conn, 1)
	go func() {
		conn, _ := silent.Accept()
		accepted <- conn
		cancel()
	}()
	if _, err := log.Head(ctx); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	_ = (<-accepted).Close()
}

func TestTheEnvelopeFitsItsAllowance(t *testing.T) {
	batch := logtest.Batch("t/instance/a", 0, 1)
	e := &batch[0]
	e.Schema, e.Via, e.Causation, e.Key, e.Request = 9999, "v", "c", "k", "r"
	proposed, err := encode(batch)
	// The server counts a type's characters twice.
	if size := len(proposed[0].Metadata) + 2*len(e.Type) + len(e.Data); err != nil || size > events.Size(batch) {
		t.Fatalf("%d bytes where %d are allowed: %v", size, events.Size(batch), err)
	}

	e.Actor = strings.Repeat("\x00", events.MaxAppendBytes/2)
	if _, err := open(t, esdbtest.Start(t).URL).Append(t.Context(), batch); !errors.Is(err, events.ErrTooLarge) {
		t.Fatalf("an envelope that grows when it is escaped: %v", err)
	}
}
