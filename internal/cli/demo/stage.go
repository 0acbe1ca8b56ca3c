package demo

import (
	"context"
	"fmt"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// stage plays steps one after another. After the first failure it plays none.
type stage struct {
	ctx    context.Context
	engine Engine
	admin  api.Service
	clock  *Clock
	err    error
}

// play does one step, and lets some time pass.
func (s *stage) play(do func() error) {
	if s.err == nil {
		s.err = do()
	}
	s.wait(31 * time.Minute)
}

// wait lets time pass, and deadlines with it.
func (s *stage) wait(length time.Duration) {
	s.clock.skip(length)
	if s.err == nil {
		s.err = s.engine.Settle(s.ctx)
	}
}

// request is an instance being played.
type request struct {
	*stage
	id string
}

func (s *stage) start(user, definition, name, key string, variables model.Variables) request {
	if s.err != nil {
		return request{stage: s}
	}
	started, err := s.engine.As(Tenant, user).StartInstance(s.ctx,
		api.StartInstance{DefinitionID: definition, Name: name, BusinessKey: key, Variables: variables})
	return request{s, started.ID}.step(func() error { return err })
}

func (r request) step(do func() error) request {
	r.play(func() error {
		if err := do(); err != nil {
			return fmt.Errorf("play the demo's instance %q: %w", r.id, err)
		}
		return nil
	})
	return r
}

// act has a person do something to this request's item in their inbox.
func (r request) act(user string, do func(person api.Service, item string) (api.Instance, error)) request {
	return r.step(func() error {
		person := r.engine.As(Tenant, user)
		inbox, err := person.Inbox(r.ctx, api.InboxQuery{})
		for _, item := range inbox.Items {
			if item.InstanceID == r.id {
				_, err := do(person, item.ID)
				return err
			}
		}
		if err != nil {
			return err
		}
		return fmt.Errorf("%s has no item of it", user)
	})
}

func (r request) finish(user string, finish api.Finish) request {
	return r.act(user,
		func(person api.Service, item string) (api.Instance, error) { return person.Finish(r.ctx, item, finish) })
}

func (r request) approve(user, comment string) request {
	return r.finish(user, api.Finish{Comment: comment})
}

func (r request) reject(user, comment string) request {
	return r.finish(user, api.Finish{Outcome: model.Reject, Comment: comment})
}

func (r request) fill(user string, variables model.Variables) request {
	return r.finish(user, api.Finish{Variables: variables})
}

func (r request) forward(user, to, comment string) request {
	return r.act(user, func(person api.Service, item string) (api.Instance, error) {
		return person.Forward(r.ctx, item, api.Handover{To: to, Comment: comment})
	})
}

func (r request) sendBack(user, to, comment string) request {
	return r.act(user, func(person api.Service, item string) (api.Instance, error) {
		return person.Return(r.ctx, item, api.Handover{To: to, Comment: comment})
	})
}

func (r request) withdraw(user, comment string) request {
	return r.step(func() error {
		_, err := r.engine.As(Tenant, user).CancelInstance(r.ctx, r.id, comment)
		return err
	})
}

func (r request) sendMessage(message string) request {
	return r.step(func() error {
		_, err := r.admin.SendMessage(r.ctx, api.Message{Name: message, InstanceID: r.id})
		return err
	})
}

// job takes the next job of a type, and completes it unless a failure is given.
func (r request) job(jobType string, result model.Variables, failure api.FailJob) request {
	return r.step(func() error {
		jobs, err := r.admin.ActivateJobs(r.ctx, api.ActivateJobs{Type: jobType, Wait: "10s"})
		switch {
		case err != nil:
		case len(jobs) == 0:
			err = fmt.Errorf("no job of the type %q came", jobType)
		case failure == api.FailJob{}:
			_, err = r.admin.CompleteJob(r.ctx, jobs[0].ID, api.CompleteJob{Lease: jobs[0].Lease, Variables: result})
		default:
			failure.Lease = jobs[0].Lease
			_, err = r.admin.FailJob(r.ctx, jobs[0].ID, failure)
		}
		return err
	})
}
