package wire

import (
	"errors"
	"iter"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
)

// FieldFilter is the type of a field that stands for all parameters that begin with its name and a dot.
var FieldFilter = reflect.TypeFor[api.FieldFilter]()

// Parameters yields the fields of a struct that have a `query` tag, by that name.
func Parameters(query reflect.Type) iter.Seq2[string, reflect.StructField] {
	return func(yield func(string, reflect.StructField) bool) {
		for _, field := range reflect.VisibleFields(query) {
			if name := field.Tag.Get("query"); name != "" && !yield(name, field) {
				return
			}
		}
	}
}

// EncodeQuery writes the parameters that are set, with a "?" before them if there are any.
func EncodeQuery[Q any](query Q) string {
	var parts []string
	source := reflect.ValueOf(query)
	for name, field := range Parameters(source.Type()) {
		switch value := source.FieldByIndex(field.Index); {
		case value.IsZero():
		case field.Type == FieldFilter:
			parts = append(parts, value.String())
		default:
			parts = append(parts, name+"="+url.QueryEscape(format(reflect.Indirect(value))))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "?" + strings.Join(parts, "&")
}

func format(value reflect.Value) string {
	switch value.Kind() {
	case reflect.String:
		return value.String()
	case reflect.Int:
		return strconv.FormatInt(value.Int(), 10)
	case reflect.Bool:
		return strconv.FormatBool(value.Bool())
	default:
		at, _ := reflect.TypeAssert[time.Time](value)
		return at.Format(time.RFC3339Nano)
	}
}

// DecodeQuery reads a query string. It refuses a parameter that it does not
// know, since a misspelt filter would otherwise widen what a request touches.
func DecodeQuery[Q any](raw string) (query Q, err error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return query, api.Malformed.Errorf("the query string does not parse: %v; percent-encode its values", err)
	}
	target := reflect.ValueOf(&query).Elem()
	var known []string
	for name, field := range Parameters(target.Type()) {
		if field.Type == FieldFilter {
			known = append(known, name+".NAME")
			target.FieldByIndex(field.Index).SetString(takePrefixed(values, name+".").Encode())
			continue
		}
		known = append(known, name)
		given := values[name]
		delete(values, name)
		if len(given) > 1 {
			return query, api.InvalidRequest.Errorf("the query parameter %q is given %d times; give it once", name, len(given))
		}
		if len(given) == 1 {
			if err := parse(given[0], target.FieldByIndex(field.Index)); err != nil {
				return query, api.InvalidRequest.Errorf("the query parameter %q is %.80q; write %v", name, given[0], err)
			}
		}
	}
	if len(values) > 0 {
		return query, api.InvalidRequest.Errorf("unknown query parameter %.80q; this route takes %s",
			slices.Min(slices.Collect(maps.Keys(values))), Names(known))
	}
	return query, nil
}

func takePrefixed(values url.Values, prefix string) url.Values {
	taken := url.Values{}
	for name, given := range values {
		if strings.HasPrefix(name, prefix) {
			taken[name] = given
			delete(values, name)
		}
	}
	return taken
}

// parse sets one field. Its error says what the text should have been.
func parse(text string, into reflect.Value) error {
	if text == "" && into.Kind() != reflect.Bool {
		return nil
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return parse(text, into.Elem())
	case reflect.String:
		into.SetString(text)
	case reflect.Int:
		number, err := strconv.Atoi(text)
		if err != nil || number < 0 {
			return errors.New("a whole number that is not negative")
		}
		into.SetInt(int64(number))
	case reflect.Bool:
		truth, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("true or false")
		}
		into.SetBool(truth)
	default:
		// The plus of a zone offset arrives as a space unless it was escaped.
		at, err := time.Parse(time.RFC3339Nano, strings.Replace(text, " ", "+", 1))
		if err != nil {
			return errors.New("an RFC 3339 time, such as 2030-01-31T09:00:00Z")
		}
		into.Set(reflect.ValueOf(at))
	}
	return nil
}

// Names lists names for a message.
func Names(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
