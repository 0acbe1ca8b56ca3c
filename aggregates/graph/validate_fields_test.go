package graph_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

// withForms is start, boss and hr in a row, with some keys of the model and of boss.
func withForms(t *testing.T, keys, boss string) *model.Model {
	t.Helper()
	const task = "type: task, candidate: {userIds: [ana]}"
	drafts, err := native.YAML.Materialize([]byte("{" + keys + `, nodes: [{id: start, type: start}, {id: end, type: end},
  {id: boss, ` + cmp.Or(boss, task) + `}, {id: hr, ` + task + `}],
  lines: [{from: start, to: boss}, {from: boss, to: hr}, {from: hr, to: end}]}`))
	if err != nil {
		t.Fatal(err)
	}
	return &drafts[0].Model
}

func TestEachFaultOfAFieldIsNamed(t *testing.T) {
	const bad, missing = "error bad_value ", "error missing_key "
	for keys, want := range map[string]string{
		"type: decimal, scale: 16": bad, "type: decimal, min: 2, max: 1": bad, "type: date, min: 3": bad,
		"type: integer, max: soon": bad, "type: string, pattern: 'a)('": bad, "type: file, accept: [pdf]": bad,
		"type: date, datePattern: QQ": bad, "type: file, default: f": bad, "type: decimal, default: 0.001": bad,
		"type: choice, options: [a], default: b": bad, "type: choice, options: [a, a]": bad,
		"type: choice, options: [{label: A}]": bad, "value: x + 1": bad, "visibleTo: [end]": bad,
		"type: table, fields: [{name: a, type: table}]":                      bad,
		"type: table, fields: [{name: a, value: b}, {name: b, when: a > 1}]": bad,
		"type: table, fields: [{name: a}, {name: a}]":                        "error duplicate_column ",
		"type: choice": missing, "type: table": missing,
		"when: 1 +": "error bad_expression ", "visibleTo: [nobody]": "error unknown_node ",
		"type: string, multiple: true": "warning unused_key ",
		"type: decimal, default: '1.50', min: 0, unit: EUR, help: Gross., summary: true, visibleTo: []": "",
	} {
		if got := brief(validate(withForms(t, "inputs: [{name: x, "+keys+"}]", ""))); got != want {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
	for keys, want := range map[string]string{
		"withdrawUntil: pay": "error unknown_node ", "title: 1 +": "error bad_expression ",
		"checks: [{message: No.}]": missing, "checks: [{rule: 'true', field: x}]": "warning unknown_field ",
	} {
		if got := brief(validate(withForms(t, keys, ""))); got != want {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
	if got := brief(validate(withForms(t, "id: d", "type: task, ifNobody: skip, form: {edit: [x]}"))); got != bad+"boss" {
		t.Errorf("editing what is no input gives %q", got)
	}
}

func TestAModelThatShowsARestrictedValueToOthersIsWarnedOf(t *testing.T) {
	const inputs = `inputs: [{name: days}, {name: why, visibleTo: [hr]},
  {name: lines, type: table, fields: [{name: what}, {name: cost, visibleTo: [hr]}, {name: more, %s}]}, {name: x, %s}]`
	for _, c := range []struct {
		title, column, input, boss string
		leaks                      bool
	}{
		{title: "days"},
		{title: "why", leaks: true},
		{title: `'$env["w" + "hy"]'`, leaks: true},
		{input: "value: upper(why)", leaks: true},
		{input: "value: upper(why), visibleTo: [hr, boss]", leaks: true},
		{input: "value: upper(why), visibleTo: [hr, start]"},
		{input: "value: 'sum(lines, .cost)'", leaks: true},
		{input: "value: lines", leaks: true},
		{input: "value: len(lines)"},
		{column: "value: cost * 2", leaks: true},
		{column: "value: cost * 2, visibleTo: [hr]"},
		{boss: "type: task, ifNobody: skip, form: {fields: [{name: y, value: why, visibleTo: [hr]}]}", leaks: true},
		{boss: "type: set, values: {copy: why}", leaks: true},
		{boss: "type: set, instanceName: why", leaks: true},
		{boss: "type: send, message: m, inputs: {a: why}", leaks: true},
		{boss: "type: service, job: j, inputs: {a: why}"},
		{boss: "type: http, connection: c, body: why, outputs: {id: response.body.id}"},
		{boss: "type: http, connection: c, outputs: {copy: why + response.body}", leaks: true},
		{boss: "type: http, connection: c, undo: {method: DELETE, outputs: {copy: why}}", leaks: true},
	} {
		keys := fmt.Sprintf("title: %s, "+inputs, cmp.Or(c.title, "days"), c.column, c.input)
		got := brief(validate(withForms(t, keys, c.boss)))
		if strings.HasPrefix(got, "warning leaks_field") != c.leaks || !c.leaks && got != "" {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
