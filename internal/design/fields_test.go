package design_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/internal/formats/native"
	"github.com/flowledger/flowledger/model"
)

// In claim, FIELD and COLUMN stand where the input "price" and the column "price" are meant.
const claim = `title: string(FIELD)
inputs:
  - {name: FIELD, type: decimal} # in all
  - name: lines
    type: table
    fields:
      - {name: COLUMN, type: decimal}
      - {name: double, type: decimal, value: COLUMN * 2}
  - {name: total, type: decimal, value: "sum(lines, .COLUMN) + FIELD"}
checks:
  - {rule: FIELD > 0, field: FIELD}
nodes:
  - {id: s, type: start}
  - id: a
    type: task
    candidate: {userIds: [ana], when: FIELD > 5}
    form: {edit: [FIELD]}
  - {id: b, type: set, values: {FIELD: FIELD + 1}}
  - {id: c, type: call, definitionId: pay, inputs: {price: FIELD}, outputs: {paid: price}}
  - {id: d, type: service, job: x, each: {over: "[FIELD]", as: price}, inputs: {one: price}}
lines:
  - {from: s, to: a, condition: "lines[0].COLUMN > FIELD"}
`

func claimWith(field, column string) string {
	return strings.NewReplacer("FIELD", field, "COLUMN", column).Replace(claim)
}

func TestRenamingFollowsIntoEveryExpression(t *testing.T) {
	source := claimWith("price", "price")
	for form, want := range map[design.Form]string{
		{}: claimWith("cost", "price"), {Table: "lines"}: claimWith("price", "cost"),
	} {
		renamed := must(form.Rename(read(source), "price", "cost"))
		if got := string(must(native.Rewrite([]byte(source), "yaml", renamed))); got != want {
			t.Errorf("in %v it has become\n%s", form, got)
		}
	}
}

func TestAFieldSaysWhereItIsUsed(t *testing.T) {
	want := []design.Use{
		{Key: "title"}, {Key: "checks"}, {Field: "total"}, {Step: "a"}, {Step: "b"}, {Step: "c"}, {Step: "d"}, {Line: "s-a"},
	}
	if got := must(design.Form{}.Uses(read(claimWith("price", "price")), "price")); !slices.Equal(got, want) {
		t.Errorf("it is used at %+v", got)
	}
}

func TestANameMustBeFreeAndUsableInAnExpression(t *testing.T) {
	m := read(claimWith("price", "price"))
	for name, want := range map[string]api.Code{
		"total": api.AlreadyExists, "starter": api.AlreadyExists, "two words": api.InvalidRequest, "in": api.InvalidRequest,
		"单价": "",
	} {
		if _, err := (design.Form{}).Rename(m, "price", name); api.CodeOf(err) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
	if _, name, err := (design.Form{Step: "a"}).Add(m, model.Field{Name: "price"}); err != nil || name != "price2" {
		t.Errorf("a second price is called %q: %v", name, err)
	}
}

func TestARemovedFieldCanNoLongerBeEdited(t *testing.T) {
	m := must(design.Form{}.Remove(read(claimWith("price", "price")), "price"))
	if len(m.Inputs) != 2 || m.Nodes[1].Form != nil {
		t.Errorf("it leaves %+v and %+v", m.Inputs, m.Nodes[1].Form)
	}
}
