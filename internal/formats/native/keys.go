package native

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/api"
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
	if key := nearest(unknown, known); key != "" {
		return fmt.Sprintf("did you mean %q?", key)
	}
	return "remove it"
}

// nearest gives the known key that is fewest edits away, if it shares at least half its letters.
func nearest(key string, known []string) (best string) {
	written := []rune(strings.ToLower(fmt.Sprintf("%.60s", key)))
	least := len(written) + 1
	for _, candidate := range known {
		edits := distance(written, []rune(strings.ToLower(candidate)))
		if edits < least && 2*edits <= max(len(written), len(candidate)) {
			best, least = candidate, edits
		}
	}
	return best
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-2][j-2])
			default:
				rows[i][j] = 1 + min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1])
			}
		}
	}
	return rows[len(a)][len(b)]
}
