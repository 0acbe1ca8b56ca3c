package foreign

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/model"
)

// jsonBody gives the value of a body that is JSON as text. Where it can, it builds the value from the template's
// parts, so that a quote in one of them cannot change its shape.
func jsonBody(body term.Term) term.Term {
	if _, isObject := body.Members(); isObject {
		return body
	}
	t := templateOf(body)
	if len(t.parts) == 1 && mark.FindString(t.text) == t.text {
		return valueOrJSON(body)
	}
	value, err := Convert(t.quoteBareMarks(), model.TypeAny)
	if err == nil && !markInKey.MatchString(t.quoteBareMarks()) {
		return t.jsonValue(value)
	}
	if len(t.parts) == 0 {
		return body
	}
	return term.Call(term.Unknown, "fromJSON", body)
}

// valueOrJSON is for a part that the other engine pasted into JSON: text there was JSON itself.
func valueOrJSON(part term.Term) term.Term {
	return term.Call(term.Unknown, "fromJSON", term.Call(term.String, "text", term.Coalesce(part, term.Constant("null"))))
}

// bare begins a mark that stood outside any string.
const bare = "\ue002"

var markInKey = regexp.MustCompile(markShut + `[^"]*"\s*:`)

var jsonStringOrMark = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + mark.String())

func (t template) quoteBareMarks() string {
	return jsonStringOrMark.ReplaceAllStringFunc(t.text, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return `"` + bare + found + `"`
	})
}

func (t template) jsonValue(value any) term.Term {
	var members []term.Term
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			members = append(members, t.jsonValue(element))
		}
		return term.List(members...)
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			members = append(members, term.Entry(name, t.jsonValue(value[name])))
		}
		return term.Object(members...)
	case string:
		if marked, isBare := strings.CutPrefix(value, bare); isBare {
			return valueOrJSON(t.fill(marked))
		}
		return t.fill(value).As(term.String, "text")
	}
	return term.Constant(value)
}
