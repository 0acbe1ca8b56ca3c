package scim

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	filter "github.com/scim2/filter-parser/v2"

	"github.com/flowledger/flowledger/api"
)

// The operations.
const (
	add     = "add"
	replace = "replace"
	remove  = "remove"
)

// operation is one of a PATCH, as it is sent.
type operation struct {
	Op, Path string
	Value    json.RawMessage
}

// step is an operation on one attribute.
type step struct {
	op string
	// name and sub are in lower case, and name is empty for the enterprise extension as a whole.
	name, sub string
	// where, if set, picks some of the attribute's values.
	where *condition
	value json.RawMessage
}

// clears reports whether the step leaves its attribute without a value.
func (s step) clears() bool { return s.op == remove || string(s.value) == "null" }

func (c *call) readPatch() ([]step, error) {
	patch, err := readBody[struct{ Operations []operation }](c)
	if err != nil {
		return nil, err
	}
	if len(patch.Operations) == 0 {
		return nil, api.Malformed.Errorf("the body has no Operations; send a PatchOp")
	}
	var steps []step
	for _, o := range patch.Operations {
		// Entra ID writes "Replace".
		o.Op = strings.ToLower(o.Op)
		switch {
		case o.Op != add && o.Op != replace && o.Op != remove:
			return nil, api.Malformed.Errorf("there is no op %.40q; use add, replace or remove", o.Op)
		case o.Op == remove && o.Path == "":
			return nil, noTarget.Errorf("remove needs a path")
		case o.Op != remove && o.Value == nil:
			return nil, api.InvalidRequest.Errorf("%s needs a value", o.Op)
		}
		more, err := o.steps()
		if err != nil {
			return nil, err
		}
		steps = append(steps, more...)
	}
	return steps, nil
}

// readResource gives the body of a POST or a PUT as the steps that set each of its attributes.
func (c *call) readResource() ([]step, error) {
	body, err := readBody[json.RawMessage](c)
	if err != nil {
		return nil, err
	}
	return operation{Op: replace, Value: body}.steps()
}

// steps splits an operation on a whole resource or extension into one for each key, which may itself be a path.
// Extensions that are not kept here give none.
func (o operation) steps() ([]step, error) {
	isExtension := strings.EqualFold(o.Path, enterpriseSchema)
	switch {
	case isExtension && (o.Op == remove || string(o.Value) == "null"):
		return []step{{op: remove}}, nil
	case isExtension || o.Path == "" || strings.EqualFold(o.Path, userSchema) || strings.EqualFold(o.Path, groupSchema):
		return o.stepsByKey()
	case isForeign(o.Path):
		return nil, nil
	case isTooComplex(o.Path):
		return nil, invalidPath.Errorf("the path is too long; change less at once")
	}
	path, err := filter.ParsePathNumber([]byte(o.Path))
	if err != nil {
		return nil, invalidPath.Errorf("the path %.200q cannot be read; write one like name.givenName", o.Path)
	}
	s := step{
		op: o.Op, value: o.Value, name: strings.ToLower(path.AttributePath.AttributeName),
		sub: strings.ToLower(cmp.Or(path.SubAttributeName(), path.AttributePath.SubAttributeName())),
	}
	if path.ValueExpression != nil {
		s.where = newCondition(path.ValueExpression, s.name)
	}
	return []step{s}, nil
}

func (o operation) stepsByKey() ([]step, error) {
	var parts map[string]json.RawMessage
	if json.Unmarshal(o.Value, &parts) != nil {
		return nil, api.InvalidRequest.Errorf("expected an object of attributes, not %.40s", o.Value)
	}
	var steps []step
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		// Only a resource holds schemas, so this does not nest further.
		if key == "" || o.Path != "" && strings.Contains(key, ":") {
			continue
		}
		more, err := operation{o.Op, key, parts[key]}.steps()
		if err != nil {
			return nil, err
		}
		steps = append(steps, more...)
	}
	return steps, nil
}

func isForeign(path string) bool {
	path = strings.ToLower(path)
	return strings.HasPrefix(path, "urn:") && !strings.HasPrefix(path, core) &&
		!strings.HasPrefix(path, strings.ToLower(enterpriseSchema)+":")
}

const maxTextBytes = 1 << 10

// textOf reads a simple value. Null is empty.
func textOf(name leaf, value json.RawMessage) (string, error) {
	text := string(value)
	if json.Unmarshal(value, &text) != nil && strings.ContainsAny(text, "[{") {
		return "", api.InvalidRequest.Errorf("%s takes a simple value, not %.40s", name, value)
	}
	if string(value) == "null" {
		return "", nil
	}
	if len(text) > maxTextBytes {
		return "", api.InvalidRequest.Errorf("%s has %d bytes, and may have %d", name, len(text), maxTextBytes)
	}
	return text, nil
}

// element is one value of a complex attribute: a mail address, a member, or the manager.
type element struct {
	Value, Type string
	// Primary may be true or "True".
	Primary json.RawMessage
}

func (e element) primary() string { return strings.ToLower(strings.Trim(string(e.Primary), `"`)) }

// elementsOf reads a list of elements, or one, or only its value.
func elementsOf(name string, value json.RawMessage) ([]element, error) {
	var list []element
	var one element
	switch {
	case json.Unmarshal(value, &list) == nil:
		return list, nil
	case json.Unmarshal(value, &one) == nil, json.Unmarshal(value, &one.Value) == nil:
		return []element{one}, nil
	}
	return nil, api.InvalidRequest.Errorf(`%s takes objects like {"value": "..."}, not %.40s`, name, value)
}
