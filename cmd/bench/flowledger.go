package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/flowledger/flowledger"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

const (
	token      = "bench"
	definition = `
id: leave
nodes:
  - {id: start, type: start}
  - {id: manager, type: task, candidate: {userIds: [ana]}}
  - {id: hr, type: task, candidate: {userIds: [ana]}}
  - {id: end, type: end}
lines: [{from: start, to: manager}, {from: manager, to: hr}, {from: hr, to: end}]
`
)

var start = api.StartInstance{
	DefinitionID: "leave",
	Variables: model.Variables{
		"employee": leave.Employee, "from": leave.From, "to": leave.To, "reason": leave.Reason,
		"days": leave.Days,
	},
}

// open gives an engine that is ready, and how long that took.
func open(t trial) (*flowledger.Engine, time.Duration, error) {
	ctx, began := context.Background(), time.Now()
	engine, err := flowledger.Open(flowledger.Config{Data: t.Dir, Log: t.Postgres, Views: t.Redis, AdminToken: token})
	if err != nil {
		return nil, 0, err
	}
	for engine.Ready(ctx) != nil && time.Since(began) < time.Minute {
		time.Sleep(100 * time.Microsecond)
	}
	ready := time.Since(began)
	_, err = engine.Admin("").SaveDraft(ctx, api.SaveDraft{File: api.File{Source: []byte(definition)}, Publish: true})
	return engine, ready, err
}

// requestLeave takes one request to its end.
func requestLeave(starter, approver api.Service) error {
	ctx := context.Background()
	run, err := starter.StartInstance(ctx, start)
	for range approvers {
		if err == nil && len(run.WorkItems) == 1 {
			run, err = approver.Finish(ctx, run.WorkItems[0].ID, api.Finish{Comment: "ok"})
		}
	}
	if err == nil && run.Status != api.StatusCompleted {
		return fmt.Errorf("a request ended as %q", run.Status)
	}
	return err
}

// catchUp waits for the views of instances and of the audit feed, which a query does of itself.
func catchUp(admin api.Service) error {
	one := api.Paging{Limit: 1}
	_, errInstances := admin.Instances(context.Background(), api.InstanceQuery{Paging: one})
	_, errEvents := admin.Events(context.Background(), api.EventQuery{Paging: one})
	return errors.Join(errInstances, errEvents)
}

func embedded(t trial) (outcome, error) {
	engine, _, err := open(t)
	if err != nil {
		return outcome{}, err
	}
	lin, ana := engine.As("", "lin"), engine.As("", "ana")
	result, err := load(t, func() error { return requestLeave(lin, ana) },
		func() error { return catchUp(engine.Admin("")) })
	return result, errors.Join(err, engine.Close())
}

// fill starts requests and leaves them open.
func fill(t trial) (outcome, error) {
	engine, ready, err := open(t)
	if err != nil {
		return outcome{}, err
	}
	const clients = 100
	lin, failures := engine.As("", "lin"), make([]error, clients)
	var running sync.WaitGroup
	for c := range clients {
		running.Go(func() {
			for i := c; i < t.Count && failures[c] == nil; i += clients {
				_, failures[c] = lin.StartInstance(context.Background(), start)
			}
		})
	}
	running.Wait()
	return outcome{Ready: ready}, errors.Join(errors.Join(failures...), catchUp(engine.Admin("")), engine.Close())
}
