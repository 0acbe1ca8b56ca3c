package tests_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"

	"github.com/cenkalti/backoff/v5"

	"github.com/flowledger/flowledger/internal/base/retry"

	"github.com/flowledger/flowledger/internal/engine"

	"go.uber.org/goleak"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/base/signal"
	"github.com/flowledger/flowledger/internal/stores/log/esdb/esdbtest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

var kills = flag.Int("kills", 4, "how often the embedded server is killed under load")

const serverVariable, rootToken = "FLOWLEDGER_TEST_SERVE", "root-token"

func TestMain(m *testing.M) {
	if settings := strings.Split(os.Getenv(serverVariable), "|"); len(settings) == 4 {
		lease := Must(time.ParseDuration(settings[3]))
		serveUntilOrphaned(engine.Config{
			Data: settings[0], Log: settings[1], Views: settings[2], AdminToken: rootToken, Logger: Quiet,
			Outbound: Loopback, SecretKey: secretKey, OutboxLease: lease,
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
	p.command.Env, p.command.Stderr = append(os.Environ(),
		serverVariable+"="+p.config.Data+"|"+p.config.Log+"|"+p.config.Views+"|"+p.config.OutboxLease.String()), os.Stderr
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

// load is clients that take requests through a child instance, repeating each command with its key until it is
// answered.
type load struct {
	t        *testing.T
	servers  []*process
	turn     atomic.Int64
	stopping atomic.Bool
	clients  sync.WaitGroup
	done     atomic.Int64
	progress signal.Signal
}

func startLoad(t *testing.T, servers ...*process) *load {
	l := &load{t: t, servers: servers}
	Must(l.any().SaveDraft(t.Context(), DraftOf("child", Activity(), true)))
	Must(l.any().SaveDraft(t.Context(), DraftOf("d", Chain(Task("a"), Task("b"), Call("child")), true)))
	for c := range 8 {
		l.clients.Go(func() {
			for i := 0; !l.stopping.Load(); i++ {
				l.request(fmt.Sprint(c, "-", i))
			}
		})
	}
	t.Cleanup(l.stop)
	return l
}

func (l *load) any() api.Service { return l.servers[int(l.turn.Add(1))%len(l.servers)].client.Load() }

// until repeats a call for as long as no server can answer it.
func (l *load) until(call func() error) {
	err := retry.Until(l.t.Context(), retry.Pauses(100*time.Millisecond), func() error {
		err := call()
		if refusal, _ := errors.AsType[*api.Error](err); refusal != nil && refusal.Code != api.Unavailable {
			return backoff.Permanent(err)
		}
		return err
	})
	if err != nil {
		l.t.Errorf("%s: %v", api.CodeOf(err), err)
		l.stopping.Store(true)
	}
}

func (l *load) request(key string) {
	var run api.Instance
	once := func(step string, send func(context.Context) (api.Instance, error)) {
		l.until(func() error {
			after, err := send(api.WithIdempotencyKey(l.t.Context(), key+step))
			if err == nil {
				run = after
			}
			return err
		})
	}
	once("start", func(ctx context.Context) (api.Instance, error) {
		return l.any().StartInstance(ctx, api.StartInstance{DefinitionID: "d"})
	})
	for _, step := range []string{"a", "b"} {
		if len(run.WorkItems) == 1 {
			once(step, func(ctx context.Context) (api.Instance, error) {
				return l.any().Finish(ctx, run.WorkItems[0].ID, api.Finish{})
			})
		}
	}
	l.done.Add(1)
	l.progress.Notify()
}

// await returns once some more requests have gone through.
func (l *load) await(more int64) {
	enough := l.done.Load() + more
	OK(l.t, l.progress.Until(l.t.Context(), func() bool { return l.done.Load() >= enough || l.stopping.Load() }))
}

func (l *load) stop() {
	l.stopping.Store(true)
	l.clients.Wait()
}

// check finds each request in the log exactly once, completed, with its one child.
func (l *load) check() {
	l.stop()
	want, enough := 2*int(l.done.Load()), errors.New("enough")
	l.until(func() error {
		completed := 0
		err := l.any().FollowEvents(l.t.Context(), api.EventQuery{Type: "InstanceCompleted"}, func(api.Event) error {
			completed++
			if completed == want {
				return enough
			}
			return nil
		})
		if errors.Is(err, enough) {
			return nil
		}
		return err
	})
	n := Node{Service: l.any(), T: l.t}
	l.until(func() error { return Failure(n.Instances(l.t.Context(), api.InstanceQuery{})) })
	Equal(l.t, len(n.Feed(api.EventQuery{Type: "InstanceStarted"})), want)
	Equal(l.t, len(n.Feed(api.EventQuery{Type: "WorkItemFinished"})), want)
	Equal(l.t, len(n.List(api.InstanceQuery{Status: api.StatusCompleted})), want)
	Equal(l.t, Must(n.Verify(l.t.Context(), nil)).Fault, "")
	l.t.Logf("%d requests", want/2)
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
	postgres, redis := testservers.Postgres(t), testservers.Redis(t)
	config := engine.Config{Log: postgres.URL, Views: redis.URL}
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
	if testing.Short() {
		t.Skip("starts servers")
	}
	store := esdbtest.Start(t)
	first := spawn(t, engine.Config{Data: t.TempDir(), Log: store.URL})
	second := spawn(t, engine.Config{Data: t.TempDir(), Log: store.URL})
	l := startLoad(t, first, second)
	l.await(10)
	store.Kill()
	store.Start()
	first.restart()
	l.await(10)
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
