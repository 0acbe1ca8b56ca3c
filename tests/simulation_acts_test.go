package tests_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/model"
)

// marked is a command that writes its mark, and gives the instance that it wrote it to, if any.
type marked func(ctx context.Context, n Node, mark string) (instanceID string, err error)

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
			ID: mark + "child", DefinitionID: "leaf", Version: 1, StartedAt: then,
			At: []api.Position{{Node: "a", Assignee: "ana"}},
		}
		root := api.ForeignInstance{
			ID: mark, Name: mark, DefinitionID: "root", Version: on.run.Version, StartedAt: then,
			At: []api.Position{{Node: "call-leaf", ChildID: child.ID}}, Children: []api.ForeignInstance{child},
		}
		return mark, Failure(n.ImportInstance(ctx, api.ImportInstance{Source: "Activiti", ForeignInstance: root}))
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

// note keeps what a command that bears no mark has answered.
func (s *officeSimulation) note(err error, keep func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		keep()
	}
	return err
}

func (s *officeSimulation) migrate(on target) marked {
	migration := api.Migration{Version: 1 + s.intN(3)}
	return unmarked(func(ctx context.Context, n Node) error {
		run, err := n.MigrateInstance(ctx, on.run.ID, migration)
		return s.note(err, func() { s.migrated = append(s.migrated, run) })
	})
}

// delegate names its mark among the definitions.
func (s *officeSimulation) delegate(target) marked {
	return func(ctx context.Context, n Node, mark string) (string, error) {
		away := api.NewDelegation{User: "ana", To: "dan", DefinitionIDs: []string{"root", "leaf", mark}}
		return away.To, Failure(n.Delegate(ctx, away))
	}
}

func (s *officeSimulation) handOver(target) marked {
	pair := [][2]string{{"ana", "bo"}, {"bo", "ana"}}[s.intN(2)]
	return unmarked(func(ctx context.Context, n Node) error {
		result, err := n.HandOver(ctx, pair[0], pair[1])
		s.handedOver.Add(int64(result.Items))
		return err
	})
}

// redesign publishes another leaf, whose cascade gives the root a new version.
func (s *officeSimulation) redesign(target) marked {
	leaf := Activity(Task(fmt.Sprint("a", s.marks.Add(1))))
	return unmarked(func(ctx context.Context, n Node) error {
		return Failure(n.SaveDraft(ctx, DraftOf("leaf", leaf, true)))
	})
}

func (s *officeSimulation) cancel(on target) marked {
	return func(ctx context.Context, n Node, mark string) (string, error) {
		return idOf(n.CancelInstance(ctx, on.run.ID, mark))
	}
}

func (s *officeSimulation) erase(on target) marked {
	return unmarked(func(ctx context.Context, n Node) error {
		_ = Failure(n.CancelInstance(api.WithIdempotencyKey(ctx, ""), on.run.ID, "")) // It may have ended.
		_, err := n.EraseInstance(ctx, on.run.ID, api.Erase{Reason: "asked for"})
		return s.note(err, func() { s.erasedIDs = append(s.erasedIDs, on.run.ID) })
	})
}

func (s *officeSimulation) deleteVersion(target) marked {
	version := api.DeleteDefinition{DefinitionID: "root", Version: 1 + s.intN(4)}
	return unmarked(func(ctx context.Context, n Node) error { return n.DeleteDefinition(ctx, version) })
}
