package audit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/flowledger/flowledger/events"
)

// dataChecker finds out whether events' data can stand in a line as it is. The zero value is ready.
type dataChecker struct {
	tokens jsontext.Decoder
	facts  map[string]reflect.Type
	fields map[reflect.Type]map[string]reflect.Type
}

// check says why data cannot stand in a line byte for byte and mean the same to every reader, or gives nil.
func (c *dataChecker) check(eventType string, data []byte) error {
	if bytes.ContainsAny(data, "\r\n") || len(bytes.TrimSpace(data)) != len(data) {
		return errors.New("it has line ends, or space around it")
	}
	c.tokens.Reset(bytes.NewBuffer(data))
	if err := c.value(c.factType(eventType)); err != nil {
		return ambiguity(err)
	}
	if c.tokens.InputOffset() != int64(len(data)) {
		return errors.New("it is more than one value")
	}
	return nil
}

// value reads one value, which the engine would decode into a type. Nil means that it would take any keys.
func (c *dataChecker) value(into reflect.Type) error {
	for into != nil && (into.Kind() == reflect.Pointer || into.Kind() == reflect.Slice) {
		into = into.Elem()
	}
	kind := c.tokens.PeekKind()
	if into == nil || kind != '{' && kind != '[' {
		return c.tokens.SkipValue()
	}
	if _, err := c.tokens.ReadToken(); err != nil {
		return err
	}
	for c.tokens.PeekKind() != '}' && c.tokens.PeekKind() != ']' {
		next := into
		if kind == '{' {
			key, err := c.tokens.ReadToken()
			if err != nil {
				return err
			}
			next, err = c.member(into, key.String())
			if err != nil {
				return err
			}
		}
		if err := c.value(next); err != nil {
			return err
		}
	}
	_, err := c.tokens.ReadToken()
	return err
}

// member gives the type of a key's value. Go would take "Comment" for a field "comment", and other readers would not.
func (c *dataChecker) member(of reflect.Type, key string) (reflect.Type, error) {
	if of.Kind() == reflect.Map {
		return of.Elem(), nil
	}
	fields := c.fieldsOf(of)
	if field, exact := fields[key]; exact {
		return field, nil
	}
	for name := range fields {
		if strings.EqualFold(name, key) {
			return nil, fmt.Errorf("only some readers take the key %.60q for %q", key, name)
		}
	}
	return nil, nil
}

func (c *dataChecker) fieldsOf(t reflect.Type) map[string]reflect.Type {
	if fields, known := c.fields[t]; known || t.Kind() != reflect.Struct {
		return fields
	}
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.IsExported() && name != "-" && (name != "" || !field.Anonymous) {
			fields[cmp.Or(name, field.Name)] = field.Type
		}
	}
	c.fields[t] = fields
	return fields
}

// factType gives nil for a type of event that this release does not know.
func (c *dataChecker) factType(eventType string) reflect.Type {
	if c.facts == nil {
		c.facts, c.fields = map[string]reflect.Type{}, map[reflect.Type]map[string]reflect.Type{}
		for _, name := range events.Types() {
			empty, _ := events.Decode(&events.Event{Type: name, Schema: events.SchemaOf(name), Data: []byte("null")})
			c.facts[name] = reflect.TypeOf(empty)
		}
	}
	return c.facts[eventType]
}
