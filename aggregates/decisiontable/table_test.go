package decisiontable_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/decisiontable"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
)

// saved reads rows whose cells lie between bars.
func saved(rows ...string) (*decisiontable.State, error) {
	var sheet []values.Row
	for i, row := range rows {
		if row != "" {
			sheet = append(sheet, values.Row{Number: i + 1, Cells: strings.Split(row, "|")})
		}
	}
	state := decisiontable.New("t")
	facts, err := state.Save(sheet)
	if err != nil {
		return nil, err
	}
	return state, state.Apply(facts[0], time.Time{}, "")
}

func TestEachKindOfConditionTakesItsValuesAndNoOthers(t *testing.T) {
	for cell, c := range map[string]struct{ takes, leaves []any }{
		"":                  {takes: []any{nil, 1, "x", []any{}}},
		"-":                 {takes: []any{nil, "x"}},
		"CC1, CC2，研发部":      {[]any{"CC1", "CC2", "研发部"}, []any{"cc1", "CC", "", nil, 1}},
		`"a, b", "1..2"`:    {[]any{"a, b", "1..2"}, []any{"a", 1}},
		"007":               {[]any{"007", 7}, []any{"7"}},
		"100,200":           {[]any{100, "200"}, []any{100200}},
		"-5":                {[]any{-5, -5.0}, []any{5, nil}},
		"TRUE":              {[]any{true}, []any{false, 1, nil}},
		"!= a, b":           {[]any{"c", 1}, []any{"a", "b", nil}},
		"= 5.0":             {[]any{5}, []any{6}},
		"<= 5000":           {[]any{5000, -1, "4999.99"}, []any{5000.01, "lots", nil, true}},
		"≥0.1":              {[]any{0.1, 1}, []any{0.09}},
		">9007199254740992": {[]any{9007199254740993}, []any{9007199254740992}},
		"(5000..50000]":     {[]any{5000.01, 50000}, []any{5000, 50000.01}},
		"[1 .. 2[":          {[]any{1, 1.5}, []any{2}},
		"-1.5..2":           {[]any{-1.5, 2}, []any{-2, 3}},
		"（1…3】":             {[]any{3}, []any{1}},
		"< 2030-01-31":      {[]any{"2030-01-30"}, []any{"2030-01-31", 2029, "soon"}},
		"A\nB,\u00a0C":      {[]any{"A", "B", "C"}, []any{"A\nB"}},
		"<=\u00a0５０":        {[]any{50}, []any{51}},
		"2030/1/31":         {[]any{"2030-01-31"}, []any{"2030-01-30"}},
		"R&D (Berlin)":      {[]any{"R&D (Berlin)"}, []any{"R&D"}},
	} {
		state, err := saved("x|=r", cell+"|yes")
		if err != nil {
			t.Errorf("%s: %v", cell, err)
			continue
		}
		for want, given := range [][]any{c.leaves, c.takes} {
			for _, value := range given {
				if rule, _ := state.Table.Decide(map[string]any{"x": value}); rule != want {
					t.Errorf("%s gives rule %d for %#v", cell, rule, value)
				}
			}
		}
	}
}

func TestTheFirstRuleThatMatchesGivesItsResults(t *testing.T) {
	state, err := saved("Approval matrix", "", "|a|Cost centre|'=who|= limit|=code|=none", "|1|x|mia|2.50|007",
		"|1||finn|-3|1E5")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ given, want map[string]any }{
		{map[string]any{"a": 1, "costCentre": "x"}, map[string]any{"who": "mia", "limit": 2.5, "code": "007", "none": nil}},
		{map[string]any{"a": 1, "other": 1}, map[string]any{"who": "finn", "limit": -3, "code": "1E5", "none": nil}},
		{map[string]any{"a": 2}, nil},
	} {
		if _, got := state.Table.Decide(c.given); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v gives %v", c.given, got)
		}
	}
}

func TestAResultIsANumberOnlyWhereItPlainlyReadsAsOne(t *testing.T) {
	for cell, want := range map[string]any{
		"5000": 5000, "0.500": 0.5, "1.125": 1.125, "1000.500": 1000.5, `"5,000"`: "5,000", `"12"`: "12",
		"1001,1002": "1001,1002", "1, 2": "1, 2", "1.2.3": "1.2.3",
	} {
		state, err := saved("=r", cell)
		if err != nil {
			t.Fatalf("%s: %v", cell, err)
		}
		if _, got := state.Table.Decide(nil); got["r"] != want {
			t.Errorf("%s gives %#v", cell, got["r"])
		}
	}
}

func TestAWrongFileNamesEachOfItsRows(t *testing.T) {
	wrong := []string{
		"(9..", "..9", "[1..5", "[5..1]", "(1..1)", "1...5", "[1..2030-01-01]", "[1, 5]", "<", "<= 5,000", "5,000", "< $5",
		"=> 5",
		"> 1, < 5", "1, > 5", "a,,b", `"a`, "a|b|stray",
		"01/02/2030", "1.2.2030", "1-Feb-30", "February 1, 2030", "#N/A", "1|#REF!",
		"<= 5.000", "(1..12.500]", "1|5,000", "1|5.000", "1|1.234.567", "1|1.234,5", "1|5\u00a0000", "1|2,5", "1|1.2E+15",
	}
	rows, want := []string{"x|=r", "1|fine", ""}, []int{}
	for _, cell := range wrong {
		rows, want = append(rows, cell), append(want, len(rows)+1)
	}
	for _, c := range []struct {
		rows []string
		want []int
	}{
		{rows, want}, {nil, []int{1}}, {[]string{"", "x|=r"}, []int{2}}, {[]string{"x|y", "1|2"}, []int{1}},
		{[]string{"x|x|=r", "1"}, []int{1}}, {[]string{"x|#NAME?|=r", "1"}, []int{1}}, {[]string{"x|=", "1"}, []int{1}},
	} {
		_, err := saved(c.rows...)
		refusal, refused := errors.AsType[*api.Error](err)
		if !refused || refusal.Code != api.InvalidRequest {
			t.Fatalf("%q gives %v", c.rows, err)
		}
		var got []int
		for _, fault := range refusal.Errors {
			got = append(got, fault.Row)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q has faults in the rows %v, not %v", c.rows, got, c.want)
		}
	}
}

func TestATableThatNoAppendCouldHoldIsRefused(t *testing.T) {
	for _, rows := range [][]string{
		slices.Repeat([]string{"1"}, decisiontable.MaxRows+1), slices.Repeat([]string{strings.Repeat("\x01", 1000)}, 200),
	} {
		if _, err := saved(slices.Insert(rows, 0, "=r")...); !errors.Is(err, api.TooLarge) {
			t.Errorf("%d rows give %v", len(rows), err)
		}
	}
}
