package api

import (
	"context"
	"time"

	"github.com/flowledger/flowledger/model"
)

type jobs interface {
	// ActivateJobs leases jobs of one type to a worker.
	ActivateJobs(ctx context.Context, request ActivateJobs) ([]Job, error)
	// RenewJob makes a lease that has not run out last longer.
	RenewJob(ctx context.Context, id string, renewal RenewJob) (JobLease, error)
	// CompleteJob merges the result into the instance and runs it on.
	CompleteJob(ctx context.Context, id string, result CompleteJob) (JobReceipt, error)
	// FailJob uses up an attempt, or throws an error into the instance.
	FailJob(ctx context.Context, id string, failure FailJob) (JobReceipt, error)
}

// ActivateJobs asks for work.
type ActivateJobs struct {
	Type string `json:"type"`
	// Worker is a name for the log.
	Worker string `json:"worker,omitempty"`
	// Max is at most 1000. Zero means 1.
	Max int `json:"max,omitempty"`
	// Lease is how long the worker holds each job. Empty means 5 minutes.
	Lease model.Duration `json:"lease,omitempty"`
	// Wait is how long to wait for a job if there is none, a minute at most.
	Wait model.Duration `json:"wait,omitempty"`
	// WithVariables asks for each job's definition, business key and variables. It takes the role auditor as well.
	WithVariables bool `json:"withVariables,omitempty"`
}

// Job is a service node's work, leased to one worker.
type Job struct {
	ID string `json:"id"`
	// Lease is the token that completes or fails the job, until LeaseEnds.
	Lease      string          `json:"lease"`
	LeaseEnds  time.Time       `json:"leaseEnds"`
	Type       string          `json:"type"`
	InstanceID string          `json:"instanceId"`
	Node       string          `json:"node"`
	Inputs     model.Variables `json:"inputs"`
	// Attempt counts from 1. A lease that runs out uses up no attempt.
	Attempt int `json:"attempt"`
	// DefinitionID, BusinessKey and Variables are set only if they were asked for. Variables are all that the node sees,
	// with those of the scopes and runs around it.
	DefinitionID string          `json:"definitionId,omitempty"`
	BusinessKey  string          `json:"businessKey,omitempty"`
	Variables    model.Variables `json:"variables,omitempty"`
}

// RenewJob asks for more time.
type RenewJob struct {
	Lease string `json:"lease"`
	// For counts from now. Empty means 5 minutes.
	For model.Duration `json:"for,omitempty"`
}

// JobLease says when a lease runs out. Renewing never brings that forward, nor puts it off for a cancelled step.
type JobLease struct {
	LeaseEnds time.Time `json:"leaseEnds"`
}

// CompleteJob is a job's result.
type CompleteJob struct {
	Lease     string          `json:"lease"`
	Variables model.Variables `json:"variables,omitempty"`
	// Error, if set, is a code to throw once the variables are merged, and Message goes with it.
	Error   string `json:"error,omitempty"`
	Message string `json:"message,omitempty"`
}

// FailJob is why a job was not done.
type FailJob struct {
	Lease   string `json:"lease"`
	Message string `json:"message,omitempty"`
	// Error is a code to throw instead of retrying.
	Error string `json:"error,omitempty"`
}

// JobReceipt is where a job's instance stands afterwards. A worker may not read more of it.
type JobReceipt struct {
	InstanceID string `json:"instanceId"`
	Status     Status `json:"status"`
}

// JobHandler does one job and returns variables to merge. An error uses up an
// attempt, unless it is a *Thrown. A job may come more than once.
type JobHandler func(ctx context.Context, job Job) (model.Variables, error)

// Thrown is an error that a JobHandler throws into the instance, for an error node to catch.
type Thrown struct {
	Code    string
	Message string
}

func (t *Thrown) Error() string { return t.Code + ": " + t.Message }
