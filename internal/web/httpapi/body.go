package httpapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// readBody lets memory follow what has arrived, not what the client announces.
func (c *call) readBody() error {
	if !c.unread || c.route.body == reflect.TypeFor[streamed]() {
		return nil
	}
	limit, announced := cmp.Or(c.route.bulkBytes, wire.MaxRequestBytes), c.request.ContentLength
	if c.route.open {
		limit = smallBytes
		if c.route.body == nil {
			return nil
		}
	}
	if announced > limit {
		return bodyTooLarge(limit)
	}
	room := int64(smallBytes)
	if announced > 0 {
		room = min(room, announced)
	}
	body := make([]byte, 0, room+1)
	for {
		n, err := c.request.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		switch {
		case int64(len(body)) > limit:
			return bodyTooLarge(limit)
		case err == io.EOF:
			c.body, c.unread = body, false
			return c.reserveParsing(len(body))
		case errors.Is(err, os.ErrDeadlineExceeded):
			return requestTimeout.Errorf("the body did not arrive within %v; send it again", c.server.capacity.readTimeout)
		case err != nil:
			return api.Malformed.Errorf("the body broke off after %d bytes; send it again", len(body))
		case len(body) == cap(body):
			more := min(len(body), int(limit)+1-len(body))
			if err := c.reserveBuffer(more); err != nil {
				return err
			}
			body = slices.Grow(body, more)
		}
	}
}

func bodyTooLarge(limit int64) error {
	return api.TooLarge.Errorf("the body is larger than %d KiB, the limit of this route; send less", limit>>10)
}

// maxValues spares decoding a huge list, at many times its size, only to refuse it.
// No command that could succeed has this many commas, even inside its strings.
const maxValues = 320 << 10

// decodeBody reads an absent body as the zero value.
func decodeBody[B any](data []byte) (body B, err error) {
	if file, ok := any(&body).(*upload); ok {
		*file = data
		return body, nil
	}
	if !bytes.HasPrefix(data, []byte("{")) {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		if err != nil {
			return body, api.Malformed.Errorf("the body is not text: %v", err)
		}
	}
	data = bytes.TrimRight(data, " \t\r\n")
	if len(data) == 0 {
		return body, nil
	}
	if !utf8.Valid(data) {
		return body, api.Malformed.Errorf("the body is not UTF-8; send JSON as UTF-8")
	}
	if len(data) > maxValues && bytes.Count(data, []byte(",")) > maxValues {
		return body, api.TooLarge.Errorf(
			"the body holds far more values than an instance's 256 KiB of variables can; send less",
		)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return body, explain(err, data, reflect.TypeFor[B]())
	}
	if end := decoder.InputOffset(); end < int64(len(data)) {
		return body, api.Malformed.Errorf("the body goes on after its JSON value ends on line %d; send one value",
			lineAt(data, end))
	}
	return body, nil
}

// explain turns an error of encoding/json into a refusal in the caller's terms.
func explain(err error, data []byte, body reflect.Type) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if strings.Contains(syntax.Error(), "exceeded max depth") {
			return api.TooLarge.Errorf("the body nests too deeply; values may nest 64 levels")
		}
		return api.Malformed.Errorf("the body is not JSON: line %d: %v", lineAt(data, syntax.Offset), syntax)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return api.Malformed.Errorf("the body is not JSON: it ends on line %d, inside a value",
			lineAt(data, int64(len(data))))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := "the body"
		if mismatch.Field != "" {
			place = `"` + mismatch.Field + `"`
		}
		return api.InvalidRequest.Errorf("%s takes %s, not a JSON %.40s", place, kindName(mismatch.Type), mismatch.Value)
	}
	if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		return api.InvalidRequest.Errorf("%.40q is not a time; write it like 2030-01-31T09:00:00+01:00", wrong.Value)
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return api.InvalidRequest.Errorf("unknown field %.80s; the fields of this body are: %s", name,
			wire.Names(fieldNames(body)))
	}
	return api.InvalidRequest.Errorf("the body cannot be read: %.200s", err)
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n"))
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}

func fieldNames(body reflect.Type) (names []string) {
	for _, field := range reflect.VisibleFields(body) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}
