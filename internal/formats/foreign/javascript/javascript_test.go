package javascript_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/internal/formats/foreign/javascript"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/internal/formats/foreign/term/termtest"
	"github.com/flowledger/flowledger/model"
)

var variables = model.Variables{
	"N": 5, "Five": "5", "Unset": nil, "Order": map[string]any{"lines": []any{"a", "b"}, "length": 9},
}

func getter(function string, arguments []string) (term.Term, bool) {
	name := strings.TrimPrefix(function, "get")
	if len(arguments) > 0 {
		name = arguments[0]
	}
	_, known := variables[name]
	return term.Variable(name), known
}

var meanings = map[string]any{
	``: nil, `return getN();`: 5, "// why\nreturn /* what */ getN() + 1 // how": 6,
	`getInput("N")`: 5, `variables.N`: 5,
	`"n: " + getN();`: "n: 5", `getFive() + 1`: "51",
	`getFive() - 1`: 4, `+getFive()`: 5,
	`1 + 2 + "3"`: "33", `7 / 2`: 3.5,
	"`a ${getN() + 1} ${`b${getUnset()}`}`": "a 6 bnull", "`${getN()}`": "5",
	`'\u00e9\ud83d\ude00\u{41}\x42\n\''`: "é😀AB\n'",
	`getFive() == 5`:                     true, `getFive() === 5`: false,
	`"5" !== 5`: true, `getN() >= 5 && !getUnset()`: true,
	`getUnset() || "other"`: "other", `0 || 0 || 3`: 3,
	`getN() && "yes"`: "yes", `getUnset() ?? 1`: 1,
	`getN() ? "a" : "b"`:  "a",
	`getOrder().lines[1]`: "b", `getOrder().lines.length`: 2,
	`getOrder().length`: 9, `getUnset()?.a`: nil,
	`[1, "a",]`:                      []any{1, "a"},
	`return {a: getN(), "$b c": {}}`: map[string]any{"a": 5, "$b c": map[string]any{}},
}

func TestTranslationsMeanWhatJavaScriptMeans(t *testing.T) {
	for source, want := range meanings {
		translated, err := javascript.Translate(source, getter)
		if err != nil {
			t.Errorf("%s: %v", source, err)
			continue
		}
		if got, err := termtest.Eval(translated.Expression(), variables); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s became %s, which gives %#v, %v; want %#v", source, translated.Expression(), got, err, want)
		}
	}
}

func TestAnythingButOneExpressionIsRefused(t *testing.T) {
	for _, source := range []string{
		`var a = 1; return a`, `1; 2`, `getN().toString()`, `new Date()`, `getUnknown()`, `setN(1)`, `x => x`,
		`getN() ++ 1`, `2 ** 3`, `1 | 2`,
		`getInput(getFive())`, `"open`, "`${", `'\u12'`, `0x10`,
		strings.Repeat("[", 100_000),
		strings.Repeat("(", 40) + "getN()" + strings.Repeat("||1)", 40), // Doubles with each bracket.
	} {
		if translated, err := javascript.Translate(source, getter); err == nil {
			t.Errorf("%.40s became %.80s", source, translated.Expression())
		}
	}
}

func FuzzTranslationsCompile(f *testing.F) {
	for source := range meanings {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if translated, err := javascript.Translate(source, getter); err == nil && len(translated.Expression()) < 500 {
			if _, err := expression.Compile(translated.Expression()); err != nil {
				t.Errorf("%q became %s: %v", source, translated.Expression(), err)
			}
		}
	})
}
