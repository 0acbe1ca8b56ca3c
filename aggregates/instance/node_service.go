package instance

import (
	"cmp"
	"fmt"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

const defaultAttempts = 3

func (d *decision) beginService(id events.VisitID, service *graph.Service) error {
	inputs, err := d.passedOn(id, service.Inputs)
	if err != nil {
		return err
	}
	d.record(&events.JobOffered{Step: d.step(id), Type: service.Job, Inputs: inputs})
	return nil
}

// passedOn evaluates a node's inputs.
func (d *decision) passedOn(id events.VisitID, sources map[string]model.Expression) (model.Variables, error) {
	return d.inputsFrom(sources, d.viewFrom(id))
}

func (d *decision) inputsFrom(sources map[string]model.Expression, from view) (model.Variables, error) {
	inputs, err := d.evalAll(sources, from)
	if err != nil {
		return nil, err
	}
	return inputs, d.room(0, values.Size(inputs))
}

// ActivateJob leases a job if it is free, and otherwise does nothing.
type ActivateJob struct {
	Visit     events.VisitID
	Type      string
	Worker    string
	LeaseHash string
	// For is how long the lease lasts. That of a request lasts for its timeout too.
	For time.Duration
}

func (c ActivateJob) decide(d *decision) error {
	v := d.JobVisit(c.Visit)
	if v == nil || v.Job == nil || v.Job.Type != c.Type || d.Suspended || d.Now.Before(v.Job.FreeAt) ||
		d.IsCutShort(c.Visit) {
		return nil
	}
	if _, isRequest := graph.ConnectionOf(c.Type); isRequest {
		c.For += RequestOf(v.Job.Inputs).Timeout
	}
	until, err := storable(d.Now.Add(c.For))
	if err != nil {
		return api.InvalidRequest.Errorf("lease: %v", err)
	}
	d.record(&events.JobActivated{Step: v.Step, Type: c.Type, Worker: c.Worker, LeaseHash: c.LeaseHash, Until: until})
	return nil
}

// Lease proves that a worker holds a job.
type Lease struct {
	Visit events.VisitID
	Hash  string
}

// RenewJob puts off the end of a lease, also while the instance is suspended.
type RenewJob struct {
	Lease Lease
	For   time.Duration
}

func (c RenewJob) decide(d *decision) error {
	if err := d.mustHold(c.Lease, "renew the lease"); err != nil {
		return err
	}
	until, err := storable(d.Now.Add(c.For))
	if err != nil {
		return api.InvalidRequest.Errorf("lease: %v", err)
	}
	if v := d.JobVisit(c.Lease.Visit); until.After(v.Job.FreeAt) && !d.IsCutShort(v.Visit) {
		d.record(&events.JobActivated{Step: v.Step, Type: v.Job.Type, LeaseHash: c.Lease.Hash, Until: until})
	}
	return nil
}

func (d *decision) mustHold(lease Lease, verb string) error {
	if lease.Visit > d.lastVisit {
		return api.NotFound.Errorf("there is no job %q", PartID(d.ID, lease.Visit))
	}
	v := d.JobVisit(lease.Visit)
	if v == nil || v.Job == nil || v.Job.leaseHash != lease.Hash || !d.Now.Before(v.Job.FreeAt) {
		return api.LeaseLost.Errorf("cannot %s: the lease has run out, or the job is over; ask for work again", verb)
	}
	return nil
}

// checkLease refuses a report on a job that the worker does not hold, or that cannot go on now.
func (d *decision) checkLease(lease Lease, verb string) error {
	if err := d.mustHold(lease, verb); err != nil {
		return err
	}
	if d.Ended() || d.IsCutShort(lease.Visit) {
		return nil // Only undoing follows from it.
	}
	return d.mustRun(verb)
}

// CompleteJob merges a worker's result and goes on.
type CompleteJob struct {
	Lease     Lease
	Variables model.Variables
}

func (c CompleteJob) decide(d *decision) error {
	if err := d.checkLease(c.Lease, "complete the job"); err != nil {
		return err
	}
	variables, files, err := d.acceptDeclared(c.Variables)
	if err != nil {
		return err
	}
	return d.completeJob(c.Lease.Visit, variables, files...)
}

// completeJob does not check the variables, since the first release stored workers' results unchecked.
func (d *decision) completeJob(id events.VisitID, variables model.Variables, files ...events.FieldFile) error {
	if d.IsUndo(id) {
		return d.completeUndo(variables, files)
	}
	if d.IsCutShort(id) {
		d.completeLateJob(id, variables)
		return nil
	}
	if err := d.admit(variables); err != nil {
		return err
	}
	d.record(&events.JobCompleted{Step: d.step(id), Variables: variables})
	if err := d.recordFiles(files); err != nil {
		return err
	}
	d.recompute(variables)
	if d.Graph.Undoes() && d.preview == nil && d.node(id).Undo() != nil {
		d.keepJobUndo(d.step(id), d.viewFrom(id))
	}
	d.leave(id, "")
	return nil
}

// FailJob uses up an attempt, or throws Error.
type FailJob struct {
	Lease          Lease
	Message, Error string
	// Variables are merged before the error is thrown.
	Variables model.Variables
}

func (c FailJob) decide(d *decision) error {
	if err := d.checkLease(c.Lease, "fail the job"); err != nil {
		return err
	}
	if len(c.Variables) == 0 || d.Visit(c.Lease.Visit) == nil {
		d.failJob(c.Lease.Visit, c.Message, c.Error)
		return nil
	}
	variables, files, err := d.acceptDeclared(c.Variables)
	if err != nil {
		return err
	}
	return d.throwWith(c.Lease.Visit, c.Message, c.Error, variables, files...)
}

// throwWith ends a live visit's job with an error, and keeps what the worker had found by then.
func (d *decision) throwWith(
	id events.VisitID, message, code string, variables model.Variables, files ...events.FieldFile,
) error {
	if err := d.admit(variables); err != nil {
		return err
	}
	d.giveUpJob(id, message, code)
	d.record(&events.VariablesSet{Step: d.step(id), Variables: variables})
	if err := d.recordFiles(files); err != nil {
		return err
	}
	d.recompute(variables)
	d.throw(id, code, message)
	return nil
}

func (d *decision) failJob(id events.VisitID, message, code string) {
	d.failJobFor(id, message, code, 0)
}

// failJobFor is failJob with the least pause before the next attempt.
func (d *decision) failJobFor(id events.VisitID, message, code string, pause time.Duration) {
	if d.IsCutShort(id) {
		d.giveUpJob(id, message, code)
		return
	}
	step, job := d.JobVisit(id).Step, d.JobVisit(id).Job
	attempts, backoff := d.retriesOf(id)
	failed := &events.JobFailed{Step: step, Type: job.Type, Message: clip(message), Error: code}
	if code == "" && job.Failures+1 < cmp.Or(attempts, defaultAttempts) {
		failed.RetryAt, _ = d.after(backoff, "")
		if asked := d.Now.Add(pause); pause > 0 && asked.After(failed.RetryAt) {
			failed.RetryAt = asked.Truncate(time.Microsecond)
		}
	}
	d.record(failed)
	switch {
	case code != "" && d.IsUndo(id):
		d.stopJob(id, fmt.Errorf("%s ended with the error %.200q: %s", describeJob(job.Type), code,
			cmp.Or(message, "the worker gave no reason")))
	case code != "":
		d.throw(id, code, message)
	case failed.RetryAt.IsZero():
		d.stopJob(id,
			fmt.Errorf("%s failed on attempt %d, its last: %s", describeJob(job.Type), job.Failures+1,
				cmp.Or(message, "the worker gave no reason")))
	}
}

// giveUpJob ends a job, whatever attempts are left.
func (d *decision) giveUpJob(id events.VisitID, message, code string) {
	v := d.JobVisit(id)
	d.record(&events.JobFailed{Step: v.Step, Type: v.Job.Type, Message: clip(message), Error: code})
}

// stopJob raises the incident of a job that is over. One that was cut short stops nothing.
func (d *decision) stopJob(id events.VisitID, cause error) {
	if d.IsUndo(id) {
		d.stopUndo(fmt.Errorf("while undoing it, %w", cause))
	} else if d.Visit(id) != nil {
		d.raise(id, events.StageBegin, cause)
	}
}

// retriesOf says how often a visit's job is tried, and with what pause.
func (d *decision) retriesOf(id events.VisitID) (attempts int, backoff model.Duration) {
	if d.IsUndo(id) {
		return d.undo.current.work.Attempts, cmp.Or(d.undo.current.work.Backoff, "0s")
	}
	if request, isHTTP := d.node(id).Spec.(*graph.HTTP); isHTTP {
		return request.Attempts, cmp.Or(request.Backoff, defaultRequestBackoff)
	}
	service := d.node(id).Spec.(*graph.Service)
	return service.Attempts, cmp.Or(service.Backoff, "0s")
}
