package flow

import "github.com/flowledger/flowledger/model"

// Request is what an [HTTP] step sends, and what it keeps of the answer. Its fields are those of [model.Node].
type Request struct {
	Connection, Method, Path string
	Inputs, Query            map[string]model.Expression
	Body                     model.Expression
	Outputs                  map[string]model.Expression
	Timeout                  model.Duration
	Attempts                 int
}

// HTTP makes a request through a connection, and waits for its answer. It needs no handler.
func HTTP(id string, request Request) Step {
	return Node(model.Node{
		ID: id, Type: model.HTTP, Connection: request.Connection, Method: request.Method, Path: request.Path,
		Inputs: request.Inputs, Query: request.Query, Body: request.Body, Outputs: request.Outputs,
		Timeout: request.Timeout, Attempts: request.Attempts,
	})
}
