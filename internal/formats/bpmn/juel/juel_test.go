package juel_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/internal/formats/bpmn/juel"
	"github.com/flowledger/flowledger/internal/formats/foreign/term"
	"github.com/flowledger/flowledger/internal/formats/foreign/term/termtest"
	"github.com/flowledger/flowledger/model"
)

var variables = model.Variables{
	"n": 5, "five": "5", "yes": true, "word": "true", "big": 1<<62 + 1,
	"in": 1, "notes": "x", "金额": 7, "first name": "Ana",
	"order": map[string]any{"price": 120, "lines": []any{"a", "b"}, "not": 1}, "none": []any{},
	"eachDone": 3, "eachTotal": 5, "businessKey": "K-1",
}

var meanings = map[string]any{
	`plain`: "plain", ``: "",
	`${n}`: 5, `#{n}`: 5,
	`n=${n}, ${missing}!`: "n=5, !", `${n}${n}`: "55",
	`\${n}`: "${n}", `${'}'}`: "}",
	`${n eq 5 and not (n gt 6) or false}`: true, `${n ne 5}`: false,
	`${n le 5 && n ge 5 && n lt 6}`: true,
	`${1 + 2 * 3 - (4 - 1)}`:        4, `${7 / 2}`: 3.5,
	`${7 div 2}`: 3.5, `${7 mod 2}`: 1,
	`${- -n}`: 5, `${1.5e1 + .5}`: 15.5,
	`${yes == 'true'}`: true, `${five > 3}`: true,
	`${five == 5}`: true, `${five + 1}`: 6,
	`${'10' < '9'}`: true, `${!word}`: false,
	`${missing == null}`: true, `${missing < 1}`: false,
	`${missing >= 1}`: false, `${missing + 1}`: 1,
	`${missing.a.b}`: nil,
	`${empty none}`:  true, `${empty missing}`: true,
	`${not empty notes}`: true, `${empty ''}`: true,
	`${order.price > 100}`: true, `${order['lines'][1]}`: "b",
	`${order.lines[9]}`: nil, `${order.not}`: 1,
	`${yes ? 'a' : 'b'}`: "a", `${false ? 1 : word ? 2 : 3}`: 2,
	`${(yes ? 1 : 2) + 1}`: 2, `${1 < 2 == true}`: true,
	`${'it\'s "so"'}`: `it's "so"`, `${'a eq b'}`: "a eq b",
	`${in + 金额}`: 8, `${big + 1}`: 1<<62 + 2,
	`${execution.getVariable('first name')}`: "Ana", `${execution.hasVariable("n")}`: true,
	`${execution.processInstanceBusinessKey}`:        "K-1",
	`${nrOfCompletedInstances/nrOfInstances >= 0.6}`: true,
}

func TestTranslationsMeanWhatJUELMeans(t *testing.T) {
	for source, want := range meanings {
		translated, err := juel.Translate(source)
		if err != nil {
			t.Errorf("%s: %v", source, err)
			continue
		}
		if got, err := termtest.Eval(translated.Expression(), variables); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s became %s, which gives %#v, %v; want %#v", source, translated.Expression(), got, err, want)
		}
	}
}

func TestWhatCannotRunIsToldFromWhatIsMalformed(t *testing.T) {
	for source, malformed := range map[string]bool{
		`${order.exceeds(5)}`: false, `${fn:length(a)}`: false, `${now()}`: false, `${execution.id}`: false,
		`${execution.getVariable(n)}`: false,
		`${authenticatedUserId}`:      false, `${1e999}`: false,
		`${9223372036854775808}`: false, `${1e-400}`: false,
		"${" + strings.Repeat("(", 100_000): false, "${" + strings.Repeat("!", 100_000) + "a}": false,
		"${" + strings.Repeat("a+", 100_000) + "a}": false,
		`${}`: true, `${a`: true, `${a b}`: true, `${a = 1}`: true, `${'a}`: true, `${a and}`: true, `${a.}`: true,
		`${and}`: true, `${'\n'}`: true,
	} {
		_, err := juel.Translate(source)
		if _, isSyntax := errors.AsType[*term.SyntaxError](err); err == nil || isSyntax != malformed {
			t.Errorf("%.40s: got %v, want malformed=%v", source, err, malformed)
		}
	}
}

func TestListsSplitOnlyOutsideExpressions(t *testing.T) {
	items, err := new(juel.Reader).TranslateList(` ana ,, ${yes ? 'a,b' : 'c'} , team-${n} ,`)
	var got []any
	for _, item := range items {
		value, _ := termtest.Eval(item.Expression(), variables)
		got = append(got, value)
	}
	if want := []any{"ana", "a,b", "team-5"}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func FuzzTranslationsCompile(f *testing.F) {
	for source := range meanings {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, _ = new(juel.Reader).TranslateList(source)
		if translated, err := juel.Translate(source); err == nil && len(source) < 500 {
			if _, err := expression.Compile(translated.Expression()); err != nil {
				t.Errorf("%q became %s: %v", source, translated.Expression(), err)
			}
		}
	})
}
