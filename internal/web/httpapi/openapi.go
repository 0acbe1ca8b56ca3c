package httpapi

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
	"github.com/flowledger/flowledger/model"
)

var headerMeanings = map[string]string{
	wire.Tenant:         "The tenant. Only the root token may name one that is not its own.",
	wire.User:           "The person whom an admin or an application acts for.",
	wire.Encoding:       "\"percent\" if the tenant, user, groups and idempotency key are percent-encoded.",
	wire.Groups:         "More groups of that person, with commas between.",
	wire.Position:       "The position of an earlier answer, which this request must see.",
	wire.IdempotencyKey: "Makes a repeat by the same actor succeed without writing.",
	wire.LastEventID:    "The position after which a stream resumes.",
	"If-Match":          "The ETag that what is replaced must still have.",
}

// describe writes the OpenAPI document of a route table.
func describe(table []*route, version string) ([]byte, error) {
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	schemas.RegisterTypeAlias(reflect.TypeFor[model.Rules](), reflect.TypeFor[rulesSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[model.Count](), reflect.TypeFor[countSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[model.Pin](), reflect.TypeFor[pinSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[model.Option](), reflect.TypeFor[optionSchema]())
	document := &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title: "Flowledger", Version: cmp.Or(version, "dev"),
			Description: "An event-sourced workflow and approval engine. Answers may gain fields.",
		},
		Components: &huma.Components{
			Schemas:         schemas,
			SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
		},
	}
	for _, r := range table {
		document.AddOperation(r.describe(schemas))
	}
	for _, schema := range schemas.Map() {
		schema.AdditionalProperties = nil
	}
	// The id comes from the URL when a package is saved.
	schemas.Map()["Package"].Required = nil
	// huma marks only pointers to scalars as nullable.
	item := schemas.Map()["WorkItem"].Properties
	item["form"] = &huma.Schema{OneOf: []*huma.Schema{item["form"], {Type: "null"}}}
	return json.Marshal(document)
}

func (r *route) describe(schemas huma.Registry) *huma.Operation {
	jsonOf := func(t reflect.Type) *huma.MediaType { return &huma.MediaType{Schema: schemas.Schema(t, true, "")} }
	success := &huma.Response{Description: http.StatusText(r.status), Content: map[string]*huma.MediaType{}}
	if r.result != reflect.TypeFor[written]() {
		success.Content[wire.JSON] = jsonOf(r.result)
	}
	if r.media != "" {
		success.Content[r.media] = &huma.MediaType{}
	}
	operation := &huma.Operation{
		Method: r.method, Path: r.path, OperationID: r.operation, Summary: r.summary, Tags: []string{r.tag},
		Parameters: r.parameters(schemas),
		Responses: map[string]*huma.Response{
			strconv.Itoa(r.status): success,
			"default": {
				Description: "A refusal, with a stable code",
				Content:     map[string]*huma.MediaType{wire.ProblemJSON: jsonOf(reflect.TypeFor[wire.Refusal]())},
			},
		},
	}
	if !r.open {
		operation.Security = []map[string][]string{{"token": {}}}
	}
	switch r.body {
	case reflect.TypeFor[wire.None]():
	case reflect.TypeFor[streamed]():
		operation.RequestBody = &huma.RequestBody{
			Description: "The file itself, of any kind.",
			Content:     map[string]*huma.MediaType{wire.Bytes: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
		}
	case reflect.TypeFor[upload]():
		operation.RequestBody = &huma.RequestBody{
			Description: "The file itself: JSON, YAML, BPMN or an Elsa export.",
			Content:     map[string]*huma.MediaType{wire.Bytes: {Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}},
		}
	default:
		operation.RequestBody = &huma.RequestBody{Content: map[string]*huma.MediaType{wire.JSON: jsonOf(r.body)}}
	}
	return operation
}

func (r *route) parameters(schemas huma.Registry) (all []*huma.Param) {
	text := &huma.Schema{Type: huma.TypeString}
	for segment := range strings.SplitSeq(r.path, "/") {
		if name := strings.Trim(segment, "{}"); name != segment {
			all = append(all, &huma.Param{Name: name, In: "path", Required: true, Schema: text})
		}
	}
	for name, field := range wire.Parameters(r.query) {
		if field.Type == wire.FieldFilter {
			all = append(all, &huma.Param{
				Name: name, In: "query", Style: "form", Explode: new(true),
				Description: "Parameters named var.NAME, var.NAME.gte and var.NAME.lte, for an input or form field.",
				Schema:      &huma.Schema{Type: huma.TypeObject, AdditionalProperties: text},
			})
			continue
		}
		schema := schemas.Schema(field.Type, true, "")
		schema.Nullable = false
		all = append(all, &huma.Param{Name: name, In: "query", Schema: schema})
	}
	headers := r.headers
	if !r.open {
		headers = slices.Concat(headers, []string{wire.Tenant, wire.User, wire.Groups, wire.Encoding, wire.Position})
	}
	for _, name := range headers {
		all = append(all, &huma.Param{Name: name, In: "header", Description: headerMeanings[name], Schema: text})
	}
	return all
}

// These stand for the types of the model that have two spellings in JSON.
type (
	rulesSchema  struct{}
	countSchema  struct{}
	pinSchema    struct{}
	optionSchema struct{}
)

func (rulesSchema) Schema(schemas huma.Registry) *huma.Schema {
	rule := schemas.Schema(reflect.TypeFor[model.Rule](), true, "")
	return &huma.Schema{OneOf: []*huma.Schema{rule, {Type: huma.TypeArray, Items: rule}}}
}

func (optionSchema) Schema(schemas huma.Registry) *huma.Schema {
	type labelledOption model.Option
	return &huma.Schema{OneOf: []*huma.Schema{
		{Type: huma.TypeString}, {Type: huma.TypeNumber}, {Type: huma.TypeBoolean},
		schemas.Schema(reflect.TypeFor[labelledOption](), true, ""),
	}}
}

func (countSchema) Schema(schemas huma.Registry) *huma.Schema {
	type chosenCount model.Count
	return &huma.Schema{
		OneOf: []*huma.Schema{{Type: huma.TypeInteger}, schemas.Schema(reflect.TypeFor[chosenCount](), true, "")},
	}
}

func (pinSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeInteger}, {Type: huma.TypeString, Enum: []any{"published"}}}}
}
