package instance

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/schedule"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

const (
	defaultTimeout, defaultRequestBackoff model.Duration = "30s", "1s"
	// maxRetryAfter bounds how long another system can ask a request to wait.
	maxRetryAfter = 24 * time.Hour
)

// Request is what a job of the type [graph.RequestJob] sends. It is stored as the job's inputs.
type Request struct {
	// Path and Query are escaped.
	Method, Path, Query string
	Body                any
	HasBody             bool
	Timeout             time.Duration
}

// RequestOf reads the inputs of such a job.
func RequestOf(inputs model.Variables) Request {
	body, hasBody := inputs["body"]
	timeout, _ := schedule.ParseDuration(model.Duration(values.Text(inputs["timeout"]))) // It was checked in the model.
	return Request{
		Method: values.Text(inputs["method"]), Path: values.Text(inputs["path"]), Query: values.Text(inputs["query"]),
		Body: body, HasBody: hasBody, Timeout: timeout,
	}
}

// String is the method and the path, or nothing for a request that the reader may not see.
func (r Request) String() string { return strings.TrimSpace(r.Method + " " + r.Path) }

func (d *decision) beginHTTP(id events.VisitID, node *graph.HTTP) error {
	inputs, err := d.requestInputs(&node.Request, d.viewFrom(id))
	if err != nil {
		return err
	}
	d.record(&events.JobOffered{Step: d.step(id), Type: graph.RequestJob(node.Connection), Inputs: inputs})
	return nil
}

// requestInputs works a request out once, so that every attempt sends the same.
func (d *decision) requestInputs(request *graph.Request, from view) (model.Variables, error) {
	if d.preview != nil {
		return nil, nil // It sends nothing, and may not know the values.
	}
	segments, err := d.evalAll(request.Inputs, from)
	if err != nil {
		return nil, err
	}
	path, err := request.FillPath(segments)
	if err != nil {
		return nil, err
	}
	parameters, err := d.evalAll(request.Query, from)
	if err != nil {
		return nil, err
	}
	inputs := model.Variables{
		"method": cmp.Or(request.Method, "GET"), "path": path, "timeout": string(cmp.Or(request.Timeout, defaultTimeout)),
	}
	if query := encodeQuery(parameters); query != "" {
		inputs["query"] = query
	}
	if request.Body != "" {
		inputs["method"] = cmp.Or(request.Method, "POST")
		inputs["body"], err = d.eval(request.Body, from)
		if err != nil {
			return nil, fmt.Errorf("body: %w", err)
		}
	}
	inputs, err = values.Normalize(inputs)
	if err != nil {
		return nil, fmt.Errorf("the request cannot be sent: %w", err)
	}
	return inputs, d.room(0, values.Size(inputs))
}

// encodeQuery repeats the name for each element of a list, and leaves nil out.
func encodeQuery(parameters model.Variables) string {
	query := url.Values{}
	for name, value := range parameters {
		elements, isList := value.([]any)
		if !isList {
			elements = []any{value}
		}
		for _, element := range elements {
			if element != nil {
				query.Add(name, values.Text(element))
			}
		}
	}
	return query.Encode()
}

// Response is how a request went.
type Response struct {
	// Status is zero if no answer came.
	Status int
	Body   any
	// Excerpt is the beginning of the body, to quote in a failure.
	Excerpt    string
	RetryAfter time.Duration
	Took       time.Duration
	// Failure says why there is no answer to use, and Final that sending it again would change nothing.
	Failure string
	Final   bool
}

// AnswerJob ends one attempt of a job that is a request.
type AnswerJob struct {
	Lease Lease
	Response
}

func (c AnswerJob) decide(d *decision) error {
	if err := d.checkLease(c.Lease, "take the answer"); err != nil {
		return err
	}
	id := c.Lease.Visit
	step, job := d.JobVisit(id).Step, d.JobVisit(id).Job
	connection, _ := graph.ConnectionOf(job.Type)
	d.record(&events.ConnectionCalled{
		Step: step, Connection: connection, Method: RequestOf(job.Inputs).Method, Status: c.Status,
		Millis: int(c.Took.Milliseconds()), Failure: clip(c.Failure),
	})
	answered := fmt.Sprintf("the answer was %d", c.Status)
	if c.Excerpt != "" {
		answered += ": " + c.Excerpt
	}
	switch {
	case c.Final:
		d.giveUpRequest(id, c.Failure)
	case c.Failure != "":
		d.failJob(id, c.Failure, "")
	case c.Status >= 500 || c.Status == 408 || c.Status == 429:
		d.failJobFor(id, answered, "", min(c.RetryAfter, maxRetryAfter))
	case c.Status < 200 || c.Status > 299:
		d.failJob(id, answered, fmt.Sprintf("HTTP_%d", c.Status))
	default:
		return d.takeResponse(id, c.Response)
	}
	return nil
}

// takeResponse stores only what the outputs make of an answer.
func (d *decision) takeResponse(id events.VisitID, response Response) error {
	variables, files, err := d.outputsOf(id, response)
	if err == nil {
		return d.completeJob(id, variables, files...)
	}
	failure := fmt.Sprintf("the answer was %d, but its outputs failed: %v", response.Status, err)
	if d.IsCutShort(id) {
		d.completeLateJobWithoutResult(id, failure)
	} else {
		d.giveUpRequest(id, failure)
	}
	return nil
}

func (d *decision) outputsOf(id events.VisitID, response Response) (model.Variables, []events.FieldFile, error) {
	from := d.viewFrom(id)
	if late := d.lateJob(id); late != nil {
		from = d.viewOf(late.seen)
	}
	from.extra = model.Variables{"response": map[string]any{"status": response.Status, "body": response.Body}}
	variables, err := d.evalAll(d.outputSources(id), from)
	if err != nil {
		return nil, nil, err
	}
	variables, files, err := d.acceptDeclared(variables)
	if err != nil {
		return nil, nil, err
	}
	return variables, files, d.admit(variables)
}

// outputSources are those of a request's node, or of its undo. A migration may have left the node behind.
func (d *decision) outputSources(id events.VisitID) map[string]model.Expression {
	node := d.Graph.Node(d.JobVisit(id).Node)
	if node == nil {
		return nil
	}
	request, isHTTP := node.Spec.(*graph.HTTP)
	switch {
	case isHTTP && !d.IsUndo(id):
		return request.Outputs
	case isHTTP && request.Undo != nil && !d.Ended():
		return request.Undo.Outputs
	}
	return nil
}

// giveUpRequest raises an incident, whatever attempts are left.
func (d *decision) giveUpRequest(id events.VisitID, message string) {
	jobType := d.JobVisit(id).Job.Type
	d.giveUpJob(id, message, "")
	d.stopJob(id, errors.New(describeJob(jobType)+" failed: "+message))
}

// describeJob names a job in a message.
func describeJob(jobType string) string {
	if connection, isRequest := graph.ConnectionOf(jobType); isRequest {
		return fmt.Sprintf("the request to %q", connection)
	}
	return fmt.Sprintf("job %q", jobType)
}
