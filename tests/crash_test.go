package tests_test

import (
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/engine"
	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

var kills = flag.Int("kills", 4, "how often the embedded server is killed under load")

const serverVariable, rootToken = "FLOWLEDGER_TEST_SERVE", "root-token"

func TestMain(m *testing.M) {
	if settings := strings.Split(os.Getenv(serverVariable), "|"); len(settings) == 5 {
		lease := Must(time.ParseDuration(settings[3]))
		serveUntilOrphaned(engine.Config{
			Data: settings[0], Log: settings[1], Views: settings[2], AdminToken: rootToken, Logger: Quiet,
			Outbound: Loopback, SecretKey: secretKey, OutboxLease: lease, Files: settings[4],
		})
	}
	// After a refused connection, go-redis sleeps for a second before it notices that its pool is closed.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/redis/go-redis/v9/internal/pool.(*ConnPool).tryDial"))
}

// serveUntilOrphaned makes this test binary a server, which prints its address.
func serveUntilOrphaned(config engine.Config) {
	opened, listener := Must(engine.Open(config)), Must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { panic(http.Serve(listener, opened.Handler())) }()
	fmt.Println(listener.Addr())
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

// process is a real server that can be killed.
type process struct {
	t       *testing.T
	config  engine.Config
	command *exec.Cmd
	client  atomic.Pointer[client.Client]
}

func spawn(t *testing.T, config engine.Config) *process {
	p := &process{t: t, config: config}
	p.start()
	t.Cleanup(p.kill)
	return p
}

func (p *process) start() {
	p.command = exec.Command(Must(os.Executable()))
	settings := []string{p.config.Data, p.config.Log, p.config.Views, p.config.OutboxLease.String(), p.config.Files}
	p.command.Env, p.command.Stderr = append(os.Environ(), serverVariable+"="+strings.Join(settings, "|")), os.Stderr
	Must(p.command.StdinPipe())
	output := Must(p.command.StdoutPipe())
	OK(p.t, p.command.Start())
	var address string
	Must(fmt.Fscanln(output, &address))
	p.client.Store(Must(client.New(client.Config{Server: "http://" + address, Token: rootToken})))
}

func (p *process) kill() {
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
}

func (p *process) restart() {
	p.kill()
	p.start()
}

func TestKillingTheServerLosesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("starts servers")
	}
	server := spawn(t, engine.Config{Data: t.TempDir()})
	l := startLoad(t, server)
	for i := range *kills {
		l.await(int64(5 + i%23))
		server.restart()
	}
	l.check()
}

func TestKillingANodePostgreSQLOrRedisLosesNothing(t *testing.T) {
	t.Parallel()
	postgres, redis := testservers.Postgres(t), testservers.Redis(t)
	config := engine.Config{Log: postgres.URL, Views: redis.URL, Files: t.TempDir()}
	first, second := spawn(t, config), spawn(t, config)
	l := startLoad(t, first, second)
	l.await(10)
	first.restart()
	l.await(10)
	postgres.Kill()
	postgres.Start()
	l.await(10)

	redis.Kill()
	l.await(10)
	Refused(t, Failure(second.client.Load().Definitions(t.Context(), api.DefinitionQuery{})), api.Unavailable)
	redis.Start()
	second.restart()
	l.await(10)
	l.check()
}

func TestKillingANodeOrTheEventStoreStandInLosesNothing(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("starts servers")
	}
	store, files := esdbtest.Start(t), t.TempDir()
	first := spawn(t, engine.Config{Data: t.TempDir(), Log: store.URL, Files: files})
	second := spawn(t, engine.Config{Data: t.TempDir(), Log: store.URL, Files: files})
	l := startLoad(t, first, second)
	l.await(10)
	store.Kill()
	store.Start()
	first.restart()
	l.await(10)
	l.check()
}

var soak = flag.Int("soak", 1, "how many rounds of failures two nodes are put through")

func TestTwoNodesOutlastEachPartFailingInTurn(t *testing.T) {
	t.Parallel()
	postgres, redis, s3 := testservers.Postgres(t), testservers.Redis(t), testservers.S3(t)
	config := engine.Config{Log: postgres.URL, Views: redis.URL, Files: s3.URL}
	nodes := []*process{spawn(t, config), spawn(t, config)}
	l := startLoad(t, nodes...)
	ctx := t.Context()
	type killable interface {
		Kill()
		Start()
	}
	parts := []struct {
		server killable
		need   func() error
	}{
		{postgres, func() error { return Failure(l.any().SaveDraft(ctx, DraftOf("other", Activity(), false))) }},
		{redis, func() error { return Failure(l.any().Definitions(ctx, api.DefinitionQuery{})) }},
		{s3, func() error {
			return Failure(l.any().UploadFile(ctx, api.Upload{Name: "note", Content: strings.NewReader("lost")}))
		}},
	}
	for round := range *soak {
		for _, part := range parts {
			l.await(10)
			part.server.Kill()
			for range nodes {
				Refused(t, part.need(), api.Unavailable)
			}
			part.server.Start()
		}
		l.await(10)
		nodes[round%2].restart()
	}
	l.check()
}

func TestCloseLeavesNoFileOpen(t *testing.T) {
	openFiles := func() int {
		entries, err := os.ReadDir("/proc/self/fd")
		if err != nil {
			t.Skip("this system does not list a process's files")
		}
		return len(entries)
	}
	config, before := engine.Config{Data: t.TempDir()}, openFiles()
	for range 3 {
		n := Open(t, config)
		n.Deploy("d", Chain(Task("a")))
		n.Settled(n.Begin("d").ID)
		if _, err := engine.Open(config); err == nil {
			t.Fatal("a second engine opened the same folder")
		}
		OK(t, n.Close())
	}
	if after := openFiles(); after > before {
		t.Errorf("%d files were open before, and %d after", before, after)
	}
}
