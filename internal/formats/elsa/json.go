package elsa

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flowledger/flowledger/model"
)

// maxNesting leaves room for the deepest scopes, each of which is an object in a list.
const maxNesting = 3 * model.MaxDepth

// value is a JSON value that knows its line. A nil one is absent or null.
type value struct {
	line int
	// key is its name in the object that holds it.
	key string
	// source is its JSON text.
	source []byte
	// scalar is a string, json.Number or bool; nil for an object or a list.
	scalar any
	// children are an object's members or a list's elements, without those that are null.
	children []*value
}

// get finds a member, in any case, as Elsa does.
func (v *value) get(key string) *value {
	for _, child := range v.items() {
		if strings.EqualFold(child.key, key) {
			return child
		}
	}
	return nil
}

func (v *value) items() []*value {
	if v == nil {
		return nil
	}
	return v.children
}

// text gives a scalar as text, and "" for anything else.
func (v *value) text() string {
	if v == nil || v.scalar == nil {
		return ""
	}
	return fmt.Sprint(v.scalar)
}

func (v *value) isTrue() bool { return strings.EqualFold(v.text(), "true") }

func (v *value) isString() bool { return v != nil && v.source[0] == '"' }

func (v *value) isObject() bool { return v != nil && v.source[0] == '{' }

func unmarked(source []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), source)
	return text
}

type reader struct {
	*json.Decoder
	text []byte
	// line is that of the offset counted.
	line, counted int
}

// parse reads a document, and fails with a *model.SyntaxError.
func parse(text []byte) (*value, error) {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !utf8.Valid(line) {
			return nil, &model.SyntaxError{Line: number, Message: "the text is not UTF-8; save it as UTF-8"}
		}
	}
	r := &reader{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(struct{}))); ok {
		return nil, &model.SyntaxError{
			Line: r.lineAt(max(int(syntax.Offset)-1, 0)), Message: "the JSON is malformed: " + syntax.Error(),
		}
	}
	r.UseNumber()
	document, err := r.value(0)
	if err != nil {
		return nil, &model.SyntaxError{Line: r.line, Message: err.Error()}
	}
	return document, nil
}

func (r *reader) lineAt(offset int) int {
	r.line += bytes.Count(r.text[r.counted:offset], []byte("\n"))
	r.counted = offset
	return r.line
}

func (r *reader) value(depth int) (*value, error) {
	start := len(r.text) - len(bytes.TrimLeft(r.text[r.InputOffset():], " \t\r\n,:"))
	v := &value{line: r.lineAt(start)}
	token, err := r.Token()
	if err != nil || token == nil {
		return nil, err
	}
	if _, opens := token.(json.Delim); !opens {
		v.scalar = token
	} else if err := r.children(v, token == json.Delim('{'), depth+1); err != nil {
		return nil, err
	}
	v.source = r.text[start:r.InputOffset()]
	return v, nil
}

func (r *reader) children(parent *value, named bool, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("values nest more than %d deep; move some activities to workflows of their own", maxNesting)
	}
	for r.More() {
		var key string
		if named {
			token, err := r.Token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
		}
		child, err := r.value(depth)
		if err != nil {
			return err
		}
		if child != nil {
			child.key = key
			parent.children = append(parent.children, child)
		}
	}
	_, err := r.Token()
	return err
}
