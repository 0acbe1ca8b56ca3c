package scim

import (
	"net/http"

	"github.com/flowledger/flowledger/api"
)

// Refusals that only SCIM has. All but the first are its own names for them.
const (
	methodNotAllowed api.Code = "method_not_allowed"
	invalidFilter    api.Code = "invalidFilter"
	invalidPath      api.Code = "invalidPath"
	noTarget         api.Code = "noTarget"
	mutability       api.Code = "mutability"
)

type refusal struct {
	Schemas []string `json:"schemas"`
	Status  int      `json:"status,string"`
	Type    string   `json:"scimType,omitempty"`
	Detail  string   `json:"detail"`
}

func (c *call) refuse(err error) {
	code := api.CodeOf(err)
	r := refusal{Schemas: []string{messages + "Error"}, Status: code.Status(), Detail: err.Error()}
	switch code {
	case invalidFilter, invalidPath, noTarget, mutability:
		r.Status, r.Type = http.StatusBadRequest, string(code)
	case api.InvalidRequest, api.InvalidInput:
		r.Status, r.Type = http.StatusBadRequest, "invalidValue"
	case api.Malformed:
		r.Type = "invalidSyntax"
	case api.AlreadyExists:
		r.Type = "uniqueness"
	case methodNotAllowed:
		r.Status = http.StatusMethodNotAllowed
	case api.Unauthenticated:
		c.writer.Header().Set("WWW-Authenticate", "Bearer")
	case api.Internal:
		r.Detail = "the server failed; its log has the cause"
	}
	send(c, r.Status, r)
}
