package form_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/aggregates/form"
	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

// office knows the user ana, the department sales, and two uploads.
type office struct{}

type scope struct {
	expression.Scope
	fields func(string) (any, bool)
}

func (s scope) Variable(name string) any {
	value, _ := s.fields(name)
	return value
}

func (office) Eval(source model.Expression, fields func(string) (any, bool)) (any, error) {
	program, err := expression.Compile(source)
	if err != nil {
		return nil, err
	}
	return program.Eval(scope{fields: fields})
}

func (office) Exists(kind model.FieldType, id string) bool {
	return kind == model.TypeUser && id == "ana" || kind == model.TypeDepartment && id == "sales"
}

func (office) Lacks(string, func(string) (any, bool)) bool { return false }

func (office) File(id string) (events.File, bool) {
	name := map[string]string{"f1": "Receipt.PDF", "f2": "a.exe"}[id]
	return events.File{ID: id, Name: name, Size: 1, SHA256: "00"}, name != ""
}

// read takes the keys of a model in YAML.
func read(t *testing.T, keys string) *model.Model {
	t.Helper()
	drafts, err := native.YAML.Materialize([]byte("{nodes: [], " + keys + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return &drafts[0].Model
}

// fill gives each fault's path and code, or else the values as they are held.
func fill(t *testing.T, keys, given, standing string) string {
	t.Helper()
	entry := form.Entry{
		Given: read(t, "variables: {"+given+"}").Variables, Standing: read(t, "variables: {"+standing+"}").Variables,
	}
	result := graph.Compile(read(t, keys)).Inputs().Fill(entry, office{})
	var faults []string
	for _, fault := range result.Faults {
		faults = append(faults, fault.Field+" "+string(fault.Code))
	}
	return cmp.Or(strings.Join(faults, ", "), strings.ReplaceAll(values.Text(result.Apply(entry.Given)), `"`, ""))
}

func TestEachTypeTakesOnlyItsOwnValues(t *testing.T) {
	const held = "{id:f1,name:Receipt.PDF,sha256:00,size:1}"
	for field, cases := range map[string]map[string]string{
		"type: decimal": {
			"19.99": "", "7": "", "1.005": "scale", `"1"`: "type", "9999999999999.99": "", "99999999999999.75": "scale",
			"1000000000000000": "scale", "1e-7": "scale",
		},
		"type: decimal, scale: 0, min: 1, max: 3": {"1": "", "3": "", "0": "min", "4": "max", "1.5": "scale"},
		"type: integer, min: 0":                   {"0": "", "-1": "min", "1.5": "type"},
		"type: text, required: true, max: 2": {
			"请假": "", `""`: "required", `" "`: "required", "abc": "max", "1": "type",
		},
		"type: string, required: true":  {`""`: "required", "null": "required"},
		"type: array, required: true":   {"[]": "required", "[1]": ""},
		"type: boolean, required: true": {"false": ""},
		"type: string, pattern: 'a|b+'": {
			"a": "", "bb": "", "ab": "pattern", `"a\n"`: "pattern",
		},
		"type: date, min: 2024-02-29, max: 2026-12-31": {
			"2024-02-29": "", "2024-02-28": "min", "2027-01-01": "max", "2026-02-30": "type", "2026-3-1": "type",
			"2026-03-01T00:00:00Z": "type", "20260301": "type",
		},
		"type: datetime, min: 2026-03-01T09:00:00Z": {
			"2026-03-01T17:00:00+08:00": "", "2026-03-01T16:59:59+08:00": "min", "2026-03-02": "type",
			"2026-03-02T9:00:00Z": "type", "2026-03-02T09:00:00": "type", "2026-03-09T09:00:00+24:00": "type",
			"2026-03-09T09:00:00+08:60": "type", `"2026-03-09T09:00:00,5Z"`: "type", "2026-03-09T09:00:00.5-23:59": "",
		},
		"type: date, datePattern: dd/MM/yyyy": {
			"01/03/2026": "=2026-03-01", "2026-03-01": "", "31/02/2026": "type",
		},
		"type: datetime, datePattern: 'dd-MM-yyyy hh:mm'": {
			"01-03-2026 17:30": "=2026-03-01T17:30:00Z",
		},
		"type: choice, options: [a, 2, {value: true, label: Agree}]": {
			"a": "", "2": "", "true": "", `"true"`: "=true", "Agree": "option", `"2"`: "option", "[a]": "type",
		},
		"type: choice, options: [a, b], multiple: true, max: 1": {
			"[a]": "", "[]": "", "a": "type", "[c]": "option", "[a,a]": "type", "[a,b]": "max",
		},
		"type: user": {"ana": "", "sales": "unknown", "1": "type", `"a/b"`: "unknown"},
		"type: department, multiple: true, required: true": {
			"[sales]": "", "[sales,ana]": "unknown", "[]": "required",
		},
		"type: file, accept: [.pdf]": {
			"f1": "=" + held, "f2": "type", "f3": "unknown", "[f1]": "type",
			`{id: f1, name: Receipt.PDF, size: 1, sha256: "00"}`: "=" + held,
			`{id: f1, name: Other.pdf, size: 1, sha256: "00"}`:   "type",
		},
	} {
		for value, outcome := range cases {
			want := "x " + outcome
			if other, changes := strings.CutPrefix(outcome, "="); changes || outcome == "" {
				want = "{x:" + cmp.Or(other, value) + "}"
			}
			if got := fill(t, "inputs: [{name: x, "+field+"}]", "x: "+value, ""); got != want {
				t.Errorf("%s takes %s as %s, want %s", field, value, got, want)
			}
		}
	}
}

const claim = `inputs: [
  {name: total, type: decimal, min: 1, value: "sum(lines, .amount)"},
  {name: lines, type: table, required: true, max: 3, fields: [
    {name: amount, type: decimal, value: price * count * rate}, {name: price, type: decimal, required: true},
    {name: count, type: integer, default: 1}, {name: why, required: true, when: amount > 100}]},
  {name: rate, type: number, default: 1}]`

const trip = `inputs: [{name: first, type: date}, {name: last, type: date}, {name: abroad, type: boolean},
  {name: visa, default: none, when: abroad}, {name: fee, type: integer, required: true, when: visa == "needed"},
  {name: after, type: date, value: 'date(last) + duration("24h")'}, {name: each, type: decimal, value: 10 / fee}],
  checks: [{rule: last >= first, field: last}, {rule: first != "2026-12-25", message: Closed.}]`

func TestFieldsFollowOneAnother(t *testing.T) {
	for _, c := range []struct{ keys, given, want string }{
		{claim, "lines: [{price: 0.1, count: 3, amount: 9}, {price: 19.99, why: x}], total: 0",
			"{lines:[{amount:0.3,count:3,price:0.1},{amount:19.99,count:1,price:19.99}],rate:1,total:20.29}"},
		{claim, "lines: [{price: 1.25}], rate: 1.002", "{lines:[{amount:1.25,count:1,price:1.25}],rate:1.002,total:1.25}"},
		{claim, "lines: [{price: 2.01}], rate: 0.5", "{lines:[{amount:1.01,count:1,price:2.01}],rate:0.5,total:1.01}"},
		{claim, "lines: [{price: 0.5}]", "total min"},
		// A computed field is not blamed for the fault of one that it needs.
		{claim, "lines: [{price: 0.001}]", "lines[0].price scale"},
		{claim, "lines: [{price: 101}, {colour: red}, 5], price: 1",
			"lines[0].why required, lines[1].colour unknown, lines[1].price required, lines[2] type"},
		{claim, "lines: []", "lines required"},
		{claim, "lines: [{price: 1}, {price: 1}, {price: 1}, {price: 1}]", "lines max"},
		{claim, "lines: {}", "lines type"},

		{trip, "visa: needed, fee: x", "{}"},
		{trip, "abroad: true", "{abroad:true,visa:none}"},
		{trip, "abroad: true, visa: needed", "fee required"},
		{trip, "abroad: true, visa: needed, fee: 0", "each check"},
		{trip, "last: 2026-02-28", "{after:2026-03-01,last:2026-02-28}"},
		{trip, "first: 2026-12-25, last: 2026-12-24", "last check,  check"},
		{trip, "first: 2026-12-25, last: 2026-12-24, abroad: maybe", "abroad type"},
	} {
		if got := fill(t, c.keys, c.given, ""); got != c.want {
			t.Errorf("%s: got %s, want %s", c.given, got, c.want)
		}
	}
}

func TestSomeoneWhoHasLeftMayStayInAFieldButNotBePutIn(t *testing.T) {
	const keys = "inputs: [{name: x, type: user}]"
	if got := fill(t, keys, "x: gone", "x: gone") + " " + fill(t, keys, "x: gone", "x: ana"); got != "{x:gone} x unknown" {
		t.Error(got)
	}
}

func TestAVastTableIsRefusedAtOnce(t *testing.T) {
	rows := slices.Repeat([]any{map[string]any{}}, form.MaxRows+1)
	result := graph.Compile(read(t, claim)).Inputs().Fill(form.Entry{Given: model.Variables{"lines": rows}}, office{})
	if len(result.Faults) != 1 || result.Faults[0].Code != api.FaultMax {
		t.Errorf("got %d faults", len(result.Faults))
	}
}
