package events

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/flowledger/flowledger/model"
)

var quotedText = regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`")

// calls reports whether any expression of a model, under whichever key it stands, has such a call.
func calls(m *model.Model, call *regexp.Regexp) bool {
	return hasPart(reflect.ValueOf(m), func(part reflect.Value) bool {
		return part.Type() == reflect.TypeFor[model.Expression]() && strings.Contains(part.String(), "(") &&
			call.MatchString(quotedText.ReplaceAllString(part.String(), ""))
	})
}

func hasPart(v reflect.Value, wanted func(reflect.Value) bool) bool {
	if wanted(v) {
		return true
	}
	switch v.Kind() {
	case reflect.Pointer:
		return !v.IsNil() && hasPart(v.Elem(), wanted)
	case reflect.Struct:
		for _, field := range v.Fields() {
			if hasPart(field, wanted) {
				return true
			}
		}
	case reflect.Slice, reflect.Map:
		for _, member := range v.Seq2() {
			if hasPart(member, wanted) {
				return true
			}
		}
	}
	return false
}
