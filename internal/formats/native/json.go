package native

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
)

func parseJSON(source []byte) (*value, error) {
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(source, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(source[:max(syntax.Offset-1, 0)], []byte("\n"))
		return nil, syntaxError(line, "%v; look for a comment, or a missing or extra comma, quote or bracket", syntax)
	}
	p := jsonParser{decoder: json.NewDecoder(bytes.NewReader(source)), source: source, line: 1}
	p.decoder.UseNumber()
	return p.value(0)
}

// jsonParser reads a file that is known to be well formed.
type jsonParser struct {
	limits
	decoder *json.Decoder
	source  []byte
	// line is the one that holds offset.
	line   int
	offset int64
}

func (p *jsonParser) next() json.Token {
	token, _ := p.decoder.Token()
	end := p.decoder.InputOffset()
	p.line += bytes.Count(p.source[p.offset:end], []byte("\n"))
	p.offset = end
	return token
}

func (p *jsonParser) value(depth int) (*value, error) {
	token := p.next()
	v := &value{kind: null, line: p.line}
	err := p.admit(p.line, depth, "")
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case bool:
		v.kind, v.text, v.scalar = boolean, strconv.FormatBool(token), token
	case string:
		v.kind, v.text, v.scalar = text, token, token
	case json.Number:
		v.kind, v.text, v.scalar = number, token.String(), token
	case json.Delim:
		if token == '[' {
			err = p.list(v, depth)
		} else {
			err = p.object(v, depth)
		}
		p.next()
	}
	return v, err
}

func (p *jsonParser) list(v *value, depth int) error {
	v.kind = list
	for p.decoder.More() {
		item, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		v.items = append(v.items, item)
	}
	return nil
}

func (p *jsonParser) object(v *value, depth int) (err error) {
	v.kind = object
	seen := keyLines{}
	for p.decoder.More() {
		key, _ := p.next().(string)
		m := member{key: key, line: p.line}
		if err := seen.add(key, m.line); err != nil {
			return err
		}
		m.value, err = p.value(depth + 1)
		if err != nil {
			return err
		}
		v.members = append(v.members, m)
	}
	return nil
}
