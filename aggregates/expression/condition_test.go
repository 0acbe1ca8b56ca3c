package expression_test

import (
	"testing"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/model"
)

func TestAPlainConditionIsReadAndWrittenAlike(t *testing.T) {
	for source, want := range map[model.Expression]model.Expression{
		"amount > 5000":                        "amount > 5000",
		`(n ?? 0) <= -1.5 and kind != 'a "b"'`: `(n ?? 0) <= -1.5 && kind != "a \"b\""`,
		`"x" in (tags ?? []) or isEmpty(why)`:  `"x" in (tags ?? []) || isEmpty(why)`,
		`$env["first name"] contains "Li"`:     `$env["first name"] contains "Li"`,
		`(day ?? "") >= "2026-01-01"`:          `(day ?? "") >= "2026-01-01"`,
		"paid && not isEmpty(note)":            "paid == true && !isEmpty(note)",

		"a > 1 && (b > 1 || c > 1)": "", "a > b": "", "a + 1 > 2": "", "(a ?? 7) > 1": "", "(a ?? 0) == 0": "",
		"!paid": "", "a == nil": "", "a in [1]": "", "false": "", "a >": "", "": "",
	} {
		condition, isPlain := expression.ReadCondition(source)
		if got := condition.Expression(); got != want || isPlain != (want != "") {
			t.Errorf("%s gives %q, %v", source, got, isPlain)
		}
	}
}
