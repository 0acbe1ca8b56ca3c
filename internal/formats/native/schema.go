package native

import (
	"encoding/json"
	"reflect"

	"github.com/flowledger/flowledger/model"
)

// schema is the part of JSON Schema that a model needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Description string             `json:"description,omitempty"`
	Types       []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	// Others is a *schema, or false where there may be no other keys.
	Others any                `json:"additionalProperties,omitempty"`
	Defs   map[string]*schema `json:"$defs,omitempty"`
}

func ofType(types ...string) *schema { return &schema{Types: types} }

var (
	// fixedSchemas are for the types whose Go form does not say enough.
	fixedSchemas = map[reflect.Type]*schema{
		reflect.TypeFor[model.Expression](): {
			Types: []string{"string", "number", "boolean", "null"}, Description: "An expression in the expr language.",
		},
		reflect.TypeFor[model.Duration](): {Types: []string{"string"}, Description: "ISO 8601 (PT48H) or Go style (48h)."},
		reflect.TypeFor[model.Pin]():      {AnyOf: []*schema{ofType("integer"), {Enum: []string{"published"}}}},
		reflect.TypeFor[model.NodeType](): {Enum: []string{
			"start", "end", "gateway", "task", "set", "service", "timer", "message", "send", "call", "scope",
			"error", "escalate", "escalation", "compensate", "log", "http", "copy", "condition", "unsupported",
		}},
		reflect.TypeFor[model.Gate]():           {Enum: []string{"xor", "and", "or", "race", "first"}},
		reflect.TypeFor[model.Mode]():           {Enum: []string{"any", "all", "sequence", "vote"}},
		reflect.TypeFor[model.IfNobody]():       {Enum: []string{"skip", "admins"}},
		reflect.TypeFor[model.IfRepeated]():     {Enum: []string{"skip"}},
		reflect.TypeFor[model.IfStarter]():      {Enum: []string{"skip", "manager"}},
		reflect.TypeFor[model.DeadlineAction](): {Enum: []string{"flag", "expire", "approve", "reject", "escalate"}},
		reflect.TypeFor[model.FieldType](): {
			Enum: []string{
				"string", "integer", "number", "boolean", "object", "array", "any",
				"text", "decimal", "date", "datetime", "choice", "user", "department", "table", "file",
			},
		},
	}
	requiredKeys = map[string][]string{
		"Node": {"id", "type"}, "Line": {"from", "to"}, "Field": {"name"}, "Option": {"value"}, "Check": {"rule"},
	}
)

// Schema is a JSON Schema of the native format, for editors.
func Schema() []byte {
	defs := definitions{}
	root := defs.object(reflect.TypeFor[model.Model]())
	root.Dialect, root.Title, root.Defs = "https://json-schema.org/draft/2020-12/schema", "Flowledger model", defs
	root.Properties["$schema"], root.Properties["templateName"] = ofType("string"), root.Properties["name"]
	data, _ := json.MarshalIndent(root, "", "  ") // A schema always encodes.
	return append(data, '\n')
}

type definitions map[string]*schema

func (defs definitions) object(t reflect.Type) *schema {
	s := &schema{
		Types: []string{"object"}, Required: requiredKeys[t.Name()], Properties: map[string]*schema{},
		Others: false,
	}
	for key, index := range fieldsOf[t] {
		s.Properties[key] = defs.of(t.Field(index).Type)
	}
	return s
}

func (defs definitions) of(t reflect.Type) *schema {
	if fixed := fixedSchemas[t]; fixed != nil {
		return fixed
	}
	switch t.Kind() {
	case reflect.Pointer:
		return defs.of(t.Elem())
	case reflect.Struct:
		if _, begun := defs[t.Name()]; !begun {
			defs[t.Name()] = nil
			defs[t.Name()] = defs.object(t)
		}
		ref := &schema{Ref: "#/$defs/" + t.Name()}
		if t == reflect.TypeFor[model.Count]() {
			return &schema{AnyOf: []*schema{ofType("integer"), ref}}
		}
		if t == reflect.TypeFor[model.Option]() {
			return &schema{AnyOf: []*schema{ofType("string", "number", "boolean"), ref}}
		}
		return ref
	case reflect.Slice:
		list := &schema{Types: []string{"array"}, Items: defs.of(t.Elem())}
		if t == reflect.TypeFor[model.Rules]() {
			return &schema{AnyOf: []*schema{list.Items, list}}
		}
		return list
	case reflect.Map:
		return &schema{Types: []string{"object"}, Others: defs.of(t.Elem())}
	case reflect.String:
		return ofType("string", "number")
	case reflect.Bool:
		return ofType("boolean")
	case reflect.Int:
		return ofType("integer")
	case reflect.Float64:
		return ofType("number")
	}
	return &schema{}
}
