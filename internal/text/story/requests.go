package story

import (
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// requests tells of the jobs that are HTTP requests, which no worker sees.
func (t *teller) requests(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.JobOffered:
		connection, isRequest := graph.ConnectionOf(f.Type)
		if !isRequest {
			break
		}
		request := instance.RequestOf(f.Inputs)
		return t.say("%s calls the connection %s.", t.node(f.Node), t.quote(connection)).with(request.String())
	case *events.ConnectionCalled:
		if f.Status == 0 {
			return t.say("The connection %s gave no answer.", t.quote(f.Connection)).minor()
		}
		return t.say("The connection %s answered %d after %d ms.", t.quote(f.Connection), f.Status, f.Millis).minor()
	case *events.JobCompleted:
		if t.is(f.Node, model.HTTP) {
			return t.say("The call of %s succeeded%s.", t.node(f.Node), t.given(f.Variables))
		}
	}
	return Line{}
}
