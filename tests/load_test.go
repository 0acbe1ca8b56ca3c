package tests_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/base/signal"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// load is clients that take requests through two tasks, a file, a job, a message and a child, repeating each
// command with its key until it is answered.
type load struct {
	t        *testing.T
	servers  []*process
	turn     atomic.Int64
	stopping atomic.Bool
	clients  sync.WaitGroup
	// done counts the requests that have gone through, and left those of another definition, which stay open.
	done, left atomic.Int64
	// working is a worker, who goes on until every request has ended.
	working  sync.WaitGroup
	stopWork context.CancelFunc
	progress signal.Signal
}

func startLoad(t *testing.T, servers ...*process) *load {
	l := &load{t: t, servers: servers}
	Must(l.any().SaveDraft(t.Context(), DraftOf("child", Activity(), true)))
	Must(l.any().SaveDraft(t.Context(), DraftOf("stays", Chain(Task("a")), true)))
	whole := Chain(Task("a"), Task("b"), model.Node{ID: "job", Type: model.Service, Job: "do"},
		model.Node{ID: "paid", Type: model.Message, Message: "paid"}, Call("child"))
	Must(l.any().SaveDraft(t.Context(), DraftOf("d", whole, true)))
	working, stopWork := context.WithCancel(t.Context())
	l.stopWork = stopWork
	l.working.Go(func() { l.work(working) })
	for c := range 8 {
		l.clients.Go(func() {
			for i := 0; !l.stopping.Load(); i++ {
				l.request(fmt.Sprint(c, "-", i))
			}
		})
	}
	t.Cleanup(func() { l.stop(); l.working.Wait() })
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
	if strings.HasSuffix(key, "1") {
		once("stays", func(ctx context.Context) (api.Instance, error) {
			return l.any().StartInstance(ctx, api.StartInstance{DefinitionID: "stays"})
		})
		l.left.Add(1)
	}
	once("start", func(ctx context.Context) (api.Instance, error) {
		return l.any().StartInstance(ctx, api.StartInstance{DefinitionID: "d"})
	})
	var file api.Attachment
	l.until(func() (err error) {
		file, err = l.any().UploadFile(l.t.Context(), api.Upload{Name: "note", Content: strings.NewReader(run.ID)})
		return err
	})
	once("comment", func(ctx context.Context) (api.Instance, error) {
		return run, Failure(l.any().AddComment(ctx, run.ID, api.NewComment{Files: []string{file.ID}}))
	})
	once("message", func(ctx context.Context) (api.Instance, error) {
		return run, Failure(l.any().SendMessage(ctx, api.Message{Name: "paid", InstanceID: run.ID}))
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

// work does jobs. One whose report is lost comes again.
func (l *load) work(ctx context.Context) {
	for ctx.Err() == nil {
		var jobs []api.Job
		_ = retry.Until(ctx, retry.Pauses(100*time.Millisecond), func() (err error) {
			jobs, err = l.any().ActivateJobs(ctx, api.ActivateJobs{Type: "do", Max: 16, Lease: "3s", Wait: "1s"})
			return err
		})
		var reports sync.WaitGroup
		for _, job := range jobs {
			reports.Go(func() { _, _ = l.any().CompleteJob(ctx, job.ID, api.CompleteJob{Lease: job.Lease}) })
		}
		reports.Wait()
	}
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
	n := Node{T: l.t}
	l.until(func() error {
		// The client that sees the last event carries its position, so it is the one to ask from then on.
		n.Service = l.any()
		completed := 0
		err := n.FollowEvents(l.t.Context(), api.EventQuery{Type: "InstanceCompleted"}, func(api.Event) error {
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
	l.stopWork()
	l.until(func() error { return Failure(n.Instances(l.t.Context(), api.InstanceQuery{})) })
	Equal(l.t, len(n.Feed(api.EventQuery{Type: "InstanceStarted"})), want+int(l.left.Load()))
	Equal(l.t, len(n.Feed(api.EventQuery{Type: "WorkItemFinished"})), want)
	for _, once := range []string{"CommentAdded", "JobCompleted", "MessageReceived", "ChildEnded"} {
		Equal(l.t, len(n.Feed(api.EventQuery{Type: once})), want/2)
	}
	Equal(l.t, len(n.List(api.InstanceQuery{Status: api.StatusCompleted})), want)
	Equal(l.t, len(n.List(api.InstanceQuery{Status: api.StatusRunning})), int(l.left.Load()))
	var found findings
	checkListsAgainstStreams(n, Node{Service: l.any(), T: l.t}, nil, &found)
	Equal(l.t, found, nil)
	for _, run := range n.List(api.InstanceQuery{Top: true, DefinitionID: "d"}) {
		file := Must(n.Comments(l.t.Context(), run.ID, api.Paging{})).Items[0].Files[0]
		stored := Must(n.OpenFile(l.t.Context(), run.ID, file.ID)).Content
		Equal(l.t, string(Must(io.ReadAll(stored))), run.ID)
		OK(l.t, stored.Close())
	}
	Equal(l.t, Must(n.Verify(l.t.Context(), nil)).Fault, "")
	l.t.Logf("%d requests", want/2)
}
