package tests_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/catalog"
	"github.com/flowledger/flowledger/projections/work"
)

// officeSimulation has people, workers and admins do a little of everything while the stores fail. Whatever a command
// writes bears its mark.
type officeSimulation struct {
	*simulation
	// acknowledged gives the instance of each mark whose command was answered, and files the id of its upload.
	acknowledged, files map[string]string
	// heard holds the bodies that the webhook has had, by their ids.
	heard map[string][]string
}

// stages are where a request waits on its way, in order.
var stages = []string{"call-leaf", "t", "job", "paid", "b"}

func simulate(t *testing.T, seed int, plant string) (violations []string) {
	synctest.Test(t, func(t *testing.T) {
		s := &officeSimulation{
			simulation:   &simulation{random: rand.New(rand.NewPCG(uint64(seed), 0)), plant: plant},
			acknowledged: map[string]string{}, files: map[string]string{}, heard: map[string][]string{},
		}
		s.Cluster = NewClusterWithReceiver(t, nodesFor(plant), http.HandlerFunc(s.hear))
		s.setUp()
		for range 4 {
			s.Inject(s.fault)
			var clients sync.WaitGroup
			for range 4 {
				clients.Go(func() { s.act(); s.act(); s.act() })
			}
			clients.Wait()
			Pass(time.Duration(s.intN(1500)) * time.Millisecond)
			s.Restart(s.intN(len(s.Nodes)))
			if s.intN(4) == 0 {
				lost := []projections.Projection{work.Projection, catalog.Projection}[s.intN(2)]
				OK(t, s.Views.Clear(t.Context(), lost.Space()))
			}
		}
		s.Heal()
		Pass(4 * time.Second)
		_ = Failure(s.Nodes[0].SuspendDefinition(t.Context(), "tick")) // A planted fault may have broken it.
		Pass(12 * time.Second)
		violations = s.check()
	})
	return violations
}

func (s *officeSimulation) setUp() {
	n, ctx := s.Nodes[0], s.T.Context()
	for _, id := range []string{"ana", "bo", "dan"} {
		Must(n.PutUser(ctx, id, api.PutUser{}))
	}
	n.Deploy("leaf", Activity(Task("a")))
	n.Deploy("root", Chain(Call("leaf"), model.Node{ID: "t", Type: model.Timer, After: "1s"}, Undoable("job"),
		model.Node{ID: "paid", Type: model.Message, Message: "paid"}, Task("b")))
	tick := Chain()
	tick.Triggers = []model.Trigger{{Cron: "*/5 * * * * *"}}
	n.Deploy("tick", tick)
	starts := []api.NoticeType{api.NoticeInstanceStarted}
	Must(n.PutWebhook(ctx, "hook", api.PutWebhook{URL: "http://127.0.0.1/", Types: starts}))
}

func (s *officeSimulation) hear(_ http.ResponseWriter, request *http.Request) {
	body, id := Must(io.ReadAll(request.Body)), request.Header.Get("Webhook-Id")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heard[id] = append(s.heard[id], string(body))
}

// target is what an act works on: some request, and some open item. Either may be missing.
type target struct {
	run  api.Instance
	item api.WorkItem
}

// marked is a command that writes its mark, and gives the instance that it wrote it to, if any.
type marked func(ctx context.Context, n Node, mark string) (instanceID string, err error)

// act does one thing. Refusals are part of the game: others act at the same time.
func (s *officeSimulation) act() {
	var on target
	_, _ = s.insist(func(ctx context.Context, n Node, _ string) error {
		runs, err := n.Instances(ctx, api.InstanceQuery{DefinitionID: "root"})
		if err != nil || len(runs.Items) == 0 {
			return err
		}
		items, err := n.WorkItems(ctx, api.WorkItemQuery{Status: api.ItemOpen})
		on.run = runs.Items[s.intN(len(runs.Items))]
		if len(items.Items) > 0 {
			on.item = items.Items[s.intN(len(items.Items))]
		}
		return err
	})
	acts := []func(target) marked{
		s.start, s.start, s.start, s.start, s.takeOver, s.finish, s.finish, s.finish, s.finish, s.doJob, s.doJob, s.doJob,
		s.pay, s.pay, s.attach, s.move, s.migrate, s.delegate, s.handOver, s.redesign, s.cancel, s.erase, s.erase,
		s.deleteVersion,
	}
	command := s.start(on)
	if on.run.ID != "" {
		command = acts[s.intN(len(acts))](on)
	}
	var written string
	mark, err := s.insist(func(ctx context.Context, n Node, mark string) (err error) {
		written, err = command(ctx, n, mark)
		return err
	})
	if err == nil && written != "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.acknowledged[mark] = written
	}
}

func idOf(run api.Instance, err error) (string, error) { return run.ID, err }

// start begins at any stage, so that a short run meets each.
func (s *officeSimulation) start(target) marked {
	at := stages[s.intN(len(stages)):][:s.intN(2)]
	return func(ctx context.Context, n Node, mark string) (string, error) {
		return idOf(n.StartInstance(ctx, api.StartInstance{DefinitionID: "root", Name: mark, At: at}))
	}
}

func (s *officeSimulation) takeOver(on target) marked {
	then := time.Now().Add(-time.Hour)
	return func(ctx context.Context, n Node, mark string) (string, error) {
		child := api.ForeignInstance{
			ID:           mark + "child",
			DefinitionID: "leaf",
			Version:      1,
			StartedAt:    then,
			At:           []api.Position{{Node: "a", Assignee: "ana"}},
		}
		return mark, Failure(
			n.ImportInstance(ctx, api.ImportInstance{Source: "Activiti", ForeignInstance: api.ForeignInstance{
				ID: mark, Name: mark, DefinitionID: "root", Version: on.run.Version, StartedAt: then,
				At: []api.Position{{Node: "call-leaf", ChildID: child.ID}}, Children: []api.ForeignInstance{child},
			}}),
		)
	}
}

func (s *officeSimulation) finish(on target) marked {
	who := []string{"ana", "ana", "bo", "dan"}[s.intN(4)]
	return func(ctx context.Context, n Node, mark string) (string, error) {
		return on.item.InstanceID, Failure(n.As("", who).Finish(ctx, on.item.ID, api.Finish{Comment: mark}))
	}
}

func (s *officeSimulation) doJob(target) marked {
	var jobs []api.Job
	ask := api.ActivateJobs{Type: []string{"do", "do", "undo"}[s.intN(3)], Lease: "2s"}
	_, _ = s.insist(func(ctx context.Context, n Node, _ string) (err error) {
		jobs, err = n.ActivateJobs(ctx, ask)
		return err
	})
	return func(ctx context.Context, n Node, mark string) (string, error) {
		if len(jobs) == 0 {
			return "", nil
		}
		result := api.CompleteJob{Lease: jobs[0].Lease, Variables: model.Variables{"ref": mark}}
		err := Failure(n.CompleteJob(ctx, jobs[0].ID, result))
		if ask.Type == "undo" {
			return "", err // What an undoing returns is not kept, so the log shows no mark.
		}
		return jobs[0].InstanceID, err
	}
}

func (s *officeSimulation) pay(on target) marked {
	return func(ctx context.Context, n Node, mark string) (string, error) {
		paid := api.Message{Name: "paid", InstanceID: on.run.ID, Variables: model.Variables{"ref": mark}}
		delivery, err := n.SendMessage(ctx, paid)
		return strings.Join(delivery.Delivered, ""), err
	}
}

func (s *officeSimulation) attach(on target) marked {
	var file api.Attachment
	return func(ctx context.Context, n Node, mark string) (_ string, err error) {
		if file.ID == "" {
			file, err = n.UploadFile(ctx, api.Upload{Name: "note.txt", Content: strings.NewReader(mark), Size: int64(len(mark))})
		}
		if err != nil {
			return "", err
		}
		s.mu.Lock()
		s.files[mark] = file.ID
		s.mu.Unlock()
		return on.run.ID, Failure(n.AddComment(ctx, on.run.ID, api.NewComment{Text: mark, Files: []string{file.ID}}))
	}
}

func (s *officeSimulation) move(on target) marked {
	from := stages[s.intN(len(stages))]
	return func(ctx context.Context, n Node, mark string) (string, error) {
		return idOf(n.MoveInstance(ctx, on.run.ID, api.Move{From: []string{from}, To: []string{"b"}, Reason: mark}))
	}
}

// unmarked is a command that may be carried out twice, or whose effect bears no mark.
func unmarked(send func(ctx context.Context, n Node) error) marked {
	return func(ctx context.Context, n Node, _ string) (string, error) { return "", send(ctx, n) }
}

func (s *officeSimulation) migrate(on target) marked {
	migration := api.Migration{Version: 1 + s.intN(3)}
	return unmarked(
		func(ctx context.Context, n Node) error { return Failure(n.MigrateInstance(ctx, on.run.ID, migration)) },
	)
}

func (s *officeSimulation) delegate(target) marked {
	return unmarked(func(ctx context.Context, n Node) error {
		return Failure(n.Delegate(ctx, api.NewDelegation{User: "ana", To: "dan"}))
	})
}

func (s *officeSimulation) handOver(target) marked {
	pair := [][2]string{{"ana", "bo"}, {"bo", "ana"}}[s.intN(2)]
	return unmarked(func(ctx context.Context, n Node) error { return Failure(n.HandOver(ctx, pair[0], pair[1])) })
}

// redesign publishes another leaf, whose cascade gives the root a new version.
func (s *officeSimulation) redesign(target) marked {
	leaf := Activity(Task(fmt.Sprint("a", s.marks.Add(1))))
	return unmarked(
		func(ctx context.Context, n Node) error { return Failure(n.SaveDraft(ctx, DraftOf("leaf", leaf, true))) },
	)
}

func (s *officeSimulation) cancel(on target) marked {
	return unmarked(func(ctx context.Context, n Node) error { return Failure(n.CancelInstance(ctx, on.run.ID, "")) })
}

func (s *officeSimulation) erase(on target) marked {
	return unmarked(func(ctx context.Context, n Node) error {
		_ = Failure(n.CancelInstance(api.WithIdempotencyKey(ctx, ""), on.run.ID, "")) // It may have ended.
		return Failure(n.EraseInstance(ctx, on.run.ID, api.Erase{Reason: "asked for"}))
	})
}

func (s *officeSimulation) deleteVersion(target) marked {
	version := api.DeleteDefinition{DefinitionID: "root", Version: 1 + s.intN(4)}
	return unmarked(func(ctx context.Context, n Node) error { return n.DeleteDefinition(ctx, version) })
}
