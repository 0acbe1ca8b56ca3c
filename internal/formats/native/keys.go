package native

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/base/spelling"
	"github.com/flowledger/flowledger/model"
)

// maxWarnings bounds the unknown keys that are reported for one file.
const maxWarnings = 200

// fieldsOf gives, for each struct in a model or a package, the index of the field behind each key.
var fieldsOf = collectFields(reflect.TypeFor[api.Package](),
	collectFields(reflect.TypeFor[model.Model](), map[reflect.Type]map[string]int{}))

func collectFields(t reflect.Type, all map[reflect.Type]map[string]int) map[reflect.Type]map[string]int {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		return collectFields(t.Elem(), all)
	}
	if t.Kind() != reflect.Struct || all[t] != nil {
		return all
	}
	all[t] = map[string]int{}
	for field := range t.Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			all[t][key] = field.Index[0]
			collectFields(field.Type, all)
		}
	}
	return all
}

func (b *binder) unknownKey(m member, fields map[string]int) error {
	if len(b.draft.Problems) == maxWarnings {
		return nil
	}
	cure := cureFor(m.key, slices.Sorted(maps.Keys(fields)))
	if b.strict {
		return syntaxError(m.line, "the key %.60q is unknown here; %s", m.key, cure)
	}
	b.draft.Problems = append(b.draft.Problems, model.Problem{
		Severity: model.SeverityWarning, Code: "unknown_key", Line: m.line,
		Message: fmt.Sprintf("the key %.60q is unknown here, and ignored; %s", m.key, cure),
	})
	return nil
}

func cureFor(unknown string, known []string) string {
	if key := spelling.Nearest(unknown, known); key != "" {
		return fmt.Sprintf("did you mean %q?", key)
	}
	return "remove it"
}
