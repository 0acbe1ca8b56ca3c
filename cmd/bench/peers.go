package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/cschleiden/go-workflows/backend"
	"github.com/cschleiden/go-workflows/backend/sqlite"
	"github.com/cschleiden/go-workflows/client"
	"github.com/cschleiden/go-workflows/worker"
	"github.com/cschleiden/go-workflows/workflow"
	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite"
)

// The peers have no work items, so each approval is a signal, and a request ends when its result can be read.

const patience = 30 * time.Second

var silent = slog.New(slog.DiscardHandler)

func checkApprovals(approvals int) error {
	if approvals != len(approvers) {
		return errors.New("a request missed an approval")
	}
	return nil
}

func awaitSignals(ctx workflow.Context, _ request) (approvals int, _ error) {
	for _, approver := range approvers {
		if comment, _ := workflow.NewSignalChannel[string](ctx, approver).Receive(ctx); comment == "ok" {
			approvals++
		}
	}
	return approvals, nil
}

func goWorkflows(t trial) (outcome, error) {
	store := sqlite.NewSqliteBackend(filepath.Join(t.Dir, "workflows.db")+"?_pragma=synchronous(FULL)",
		sqlite.WithBackendOptions(backend.WithLogger(silent)))
	options := worker.DefaultOptions
	options.WorkflowPollers = 2
	options.WorkflowPollingInterval = time.Millisecond
	options.WorkflowExecutorCacheSize = 1024
	options.ActivityPollingInterval = time.Hour
	ctx, runner, engine := context.Background(), worker.New(store, &options), client.New(store)
	if err := errors.Join(runner.RegisterWorkflow(awaitSignals), runner.Start(ctx)); err != nil {
		return outcome{}, err
	}
	return load(t, func() error {
		run, err := engine.CreateWorkflowInstance(ctx, client.WorkflowInstanceOptions{InstanceID: rand.Text()},
			awaitSignals, leave)
		for _, approver := range approvers {
			if err == nil {
				err = engine.SignalWorkflow(ctx, run.InstanceID, approver, "ok")
			}
		}
		if err != nil {
			return err
		}
		approvals, err := client.GetWorkflowResult[int](ctx, engine, run, patience)
		if err != nil {
			return err
		}
		return checkApprovals(approvals)
	}, nil)
}

func awaitMessages(ctx dbos.Context, _ request) (approvals int, _ error) {
	for _, approver := range approvers {
		if comment, err := dbos.Recv[string](ctx, approver, patience); err != nil {
			return approvals, err
		} else if comment == "ok" {
			approvals++
		}
	}
	return approvals, nil
}

func durableDBOS(t trial) (_ outcome, err error) {
	config := dbos.Config{AppName: "bench", ApplicationVersion: "1", DatabaseURL: t.Postgres, Logger: silent}
	if t.Postgres == "" {
		const pragmas = "?_pragma=synchronous(FULL)&_pragma=journal_mode(WAL)" +
			"&_pragma=foreign_keys(ON)&_pragma=busy_timeout(5000)&_txlock=immediate"
		config.SQLiteSystemDB, err = sql.Open("sqlite", "file:"+filepath.Join(t.Dir, "dbos.db")+pragmas)
		if err != nil {
			return outcome{}, err
		}
		config.SQLiteSystemDB.SetMaxOpenConns(1)
	}
	engine, err := dbos.NewContext(context.Background(), config)
	if err != nil {
		return outcome{}, err
	}
	dbos.RegisterWorkflow(engine, awaitMessages)
	if err := dbos.Launch(engine); err != nil {
		return outcome{}, err
	}
	return load(t, func() error {
		id := rand.Text()
		run, err := dbos.RunWorkflow(engine, awaitMessages, leave, dbos.WithWorkflowID(id))
		for _, approver := range approvers {
			if err == nil {
				err = dbos.Send(engine, id, "ok", approver)
			}
		}
		if err != nil {
			return err
		}
		approvals, err := run.GetResult(dbos.WithHandlePollingInterval(time.Millisecond), dbos.WithHandleTimeout(patience))
		if err != nil {
			return err
		}
		return checkApprovals(approvals)
	}, nil)
}
