package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"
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
	// Each database has views of its own.
	if t.Redis != "" {
		database, _, _ := strings.Cut(path.Base(t.Postgres), "?")
		t.Redis += "?prefix=" + database
	}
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
	result, err := measure(t, engine)
	return result, errors.Join(err, engine.Close())
}

func measure(t trial, engine *flowledger.Engine) (outcome, error) {
	lin, ana, admin := engine.As("", "lin"), engine.As("", "ana"), engine.Admin("")
	switch t.Task {
	case idle:
		ready := time.Since(t.Spawned)
		time.Sleep(t.Duration)
		return outcome{Ready: ready, IdleMiB: memoryMiB("VmRSS:"), OwnMiB: memoryMiB("RssAnon:")}, nil
	case fillInboxes:
		return outcome{}, fillForManagers(t, engine)
	case readInbox:
		// The subscribers may still be reading what was filled in.
		if err := engine.Settle(context.Background()); err != nil {
			return outcome{}, err
		}
		return load(t, func() error { return pageOfInbox(engine.As("", "m7", "managers")) }, nil)
	case rebuild:
		began := time.Now()
		err := errors.Join(repeat(t.Clients, t.Finished, func(int) error { return requestLeave(lin, ana) }), catchUp(admin))
		written := time.Now()
		_, failure := admin.Rebuild(context.Background())
		err = errors.Join(err, failure, catchUp(admin))
		return outcome{Writing: written.Sub(began), Rebuilding: time.Since(written)}, err
	}
	return load(t, func() error { return requestLeave(lin, ana) }, func() error { return catchUp(admin) })
}

// managers share the requests of the inbox's row.
const managers = 200

// fillForManagers spreads the open requests evenly among the finished ones.
func fillForManagers(t trial, engine *flowledger.Engine) error {
	ctx, admin := context.Background(), engine.Admin("")
	source := strings.Replace(definition, "{userIds: [ana]}", "{expression: manager}", 1)
	source = strings.Replace(source, "id: leave", "id: managed", 1)
	if _, err := admin.SaveDraft(ctx, api.SaveDraft{File: api.File{Source: []byte(source)}, Publish: true}); err != nil {
		return err
	}
	lin, every := engine.As("", "lin"), (t.Count+t.Finished)/t.Count
	err := repeat(t.Clients, t.Count+t.Finished, func(i int) error {
		request := api.StartInstance{DefinitionID: "managed", Variables: maps.Clone(start.Variables)}
		manager := fmt.Sprint("m", i/every%managers)
		request.Variables["manager"] = manager
		run, err := lin.StartInstance(ctx, request)
		for _, approver := range []string{manager, "ana"} {
			if err == nil && i%every != 0 {
				run, err = engine.As("", approver).Finish(ctx, run.WorkItems[0].ID, api.Finish{Comment: "ok"})
			}
		}
		return err
	})
	return errors.Join(err, catchUp(admin))
}

func pageOfInbox(manager api.Service) error {
	query := api.InboxQuery{Paging: api.Paging{Limit: 50}, Search: api.Search{Total: true}}
	page, err := manager.Inbox(context.Background(), query)
	if err == nil && (len(page.Items) == 0 || *page.Total < len(page.Items)) {
		return errors.New("the inbox is empty")
	}
	return err
}

// fill starts requests and leaves them open.
func fill(t trial) (outcome, error) {
	engine, ready, err := open(t)
	if err != nil {
		return outcome{}, err
	}
	lin := engine.As("", "lin")
	err = repeat(100, t.Count, func(int) error {
		_, err := lin.StartInstance(context.Background(), start)
		return err
	})
	return outcome{Ready: ready}, errors.Join(err, catchUp(engine.Admin("")), engine.Close())
}
