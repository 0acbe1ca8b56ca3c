package redis

import (
	"errors"
	"net"
	"runtime"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"

	"github.com/flowledger/flowledger/internal/stores/views/viewstest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/projections"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func opener(t *testing.T, url string) viewstest.Opener {
	return func() (projections.Views, error) { return Open(t.Context(), url) }
}

func open(t *testing.T, url string) *Views { return viewstest.Open(t, opener(t, url)).(*Views) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The rules share one server and their spaces' names, so this also holds prefixes apart.
func TestContract(t *testing.T) {
	server := testservers.Redis(t)
	viewstest.Run(t, func(t *testing.T) viewstest.Opener { return opener(t, server.NewDatabase(t)) })
}

func TestAwayRewoundOrEmptiedShowsInTheCheckpoint(t *testing.T) {
	server, ctx := testservers.Redis(t), t.Context()
	views := open(t, server.URL)
	must(t, views.Commit(ctx, "s", "", "1", viewstest.Mark("one")))
	must(t, views.client.Save(ctx).Err())
	must(t, views.Commit(ctx, "s", "1", "2", viewstest.Mark("two")))

	server.Kill()
	if _, _, err := views.Get(ctx, "s", nil); err == nil || !strings.Contains(err.Error(), "Redis") {
		t.Fatalf("while away: %v", err)
	}
	server.Start()
	viewstest.Expect(t, views, "s", "1", "one")
	if err := views.Commit(ctx, "s", "2", "3", viewstest.Mark("three")); !errors.Is(err, projections.ErrCheckpointMoved) {
		t.Fatalf("after a rewind: %v", err)
	}

	must(t, views.client.FlushAll(ctx).Err())
	viewstest.Expect(t, views, "s", "", "")
	must(t, views.Commit(ctx, "s", "", "1", viewstest.Mark("again")))
}

func TestAFullServerRefusesWholeCommitsAndStillAnswers(t *testing.T) {
	views, ctx := open(t, testservers.Redis(t).URL), t.Context()
	must(t, views.Commit(ctx, "s", "", "1", viewstest.Mark("one")))
	must(t, views.Commit(ctx, "next", "", "5", viewstest.Mark("five")))
	must(t, views.client.ConfigSet(ctx, "maxmemory", "1").Err())

	if err := views.Commit(ctx, "s", "1", "2",
		projections.Changes{Delete: []string{"mark"}, Add: []string{"two"}}); err == nil ||
		!strings.Contains(err.Error(), "is full") {
		t.Fatal(err)
	}
	viewstest.Expect(t, views, "s", "1", "one")
	if entries, _, err := views.Scan(ctx, "s", []projections.Range{{To: "z", Limit: 9}}); err != nil ||
		len(entries[0]) != 1 {
		t.Fatal(entries, err)
	}
	must(t, errors.Join(views.Replace(ctx, "s", "next", "5"), views.Clear(ctx, "next")))

	must(t, views.client.ConfigSet(ctx, "maxmemory", "0").Err())
	must(t, views.Commit(ctx, "s", "5", "6", viewstest.Mark("six")))
}

func TestALostReplyIsNotTakenForARefusal(t *testing.T) {
	proxy, ctx := testservers.NewProxy(t, testservers.Redis(t).URL), t.Context()
	views := open(t, proxy.URL)
	must(t, views.Commit(ctx, "s", "", "1", viewstest.Mark("one")))
	proxy.LoseNextReply()
	if err := views.Commit(ctx, "s", "1", "2", viewstest.Mark("two")); err == nil ||
		errors.Is(err, projections.ErrCheckpointMoved) {
		t.Fatal(err)
	}
	viewstest.Expect(t, views, "s", "2", "two")
}

func TestOverTLSAnIdleDisconnectIsNoOutage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes an authority from SSL_CERT_FILE")
	}
	certificate := testservers.NewCertificate(t)
	t.Setenv("SSL_CERT_FILE", certificate.File)
	url, ctx := testservers.RedisWithTLS(t, certificate).URL, t.Context()
	views, admin := open(t, url), open(t, url)
	hangUp := func() {
		var idle []*redis.Conn
		for range 8 {
			idle = append(idle, views.client.Conn())
			must(t, idle[len(idle)-1].Ping(ctx).Err())
		}
		for _, conn := range idle {
			must(t, conn.Close())
		}
		must(t, admin.client.ClientKillByFilter(ctx, "TYPE", "normal").Err())
	}
	hangUp()
	must(t, views.Commit(ctx, "s", "", "1", viewstest.Mark("one")))
	hangUp()
	viewstest.Expect(t, views, "s", "1", "one")
}

func TestAReadIsRepeatedIfItsConnectionWasDead(t *testing.T) {
	proxy := testservers.NewProxy(t, testservers.Redis(t).URL)
	views := open(t, proxy.URL)
	proxy.LoseNextReply()
	_, _, err := views.Get(t.Context(), "s", nil)
	must(t, err)
	proxy.LoseNextReply()
	_, _, err = views.Scan(t.Context(), "s", nil)
	must(t, err)
}

func TestAServerThatEvictsIsRefused(t *testing.T) {
	if _, err := Open(t.Context(), testservers.Redis(t, "--maxmemory-policy", "allkeys-lru").URL); err == nil ||
		!strings.Contains(err.Error(), "noeviction") {
		t.Fatal(err)
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	if _, err := Open(t.Context(), "redis://"+silent.Addr().String()+"?read_timeout=50ms"); err == nil ||
		!strings.Contains(err.Error(), "timeout") {
		t.Fatal(err)
	}
}
