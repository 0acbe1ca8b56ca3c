package instance_test

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/flowledger/flowledger/aggregates/graph"
	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// uploads are anyone's, and named after their id.
type uploads []string

func (u uploads) Upload(id string) (api.Attachment, bool, error) {
	return api.Attachment{ID: id, Name: id + ".pdf"}, slices.Contains(u, id), nil
}

func TestAFileIsForThoseWhoSeeAFieldThatHoldsOrHeldIt(t *testing.T) {
	w := newWorld(t, graph.Compile(sketch(t, []string{
		"{inputs: [{name: receipt, type: file}, {name: note, type: file, visibleTo: []}]}",
		"a: {form: {edit: [receipt]}}", "start > a > b > end",
	})))
	do := func(user string, own uploads, command instance.Command) error {
		env := w.env(user)
		env.Uploads = own
		_, next, err := instance.Decide(w.state, command, env)
		w.state = cmp.Or(next, w.state)
		return err
	}
	edit := func(receipt string) instance.Command {
		return instance.Finish{Item: 1, Finish: api.Finish{Variables: model.Variables{"receipt": receipt}}}
	}
	origin := events.Origin{Starter: "lin", Variables: model.Variables{"receipt": "first", "note": "secret"}}
	if err := do("lin", uploads{"first", "secret"}, instance.Create{Origin: origin}); err != nil {
		t.Fatal(err)
	}
	for _, command := range []instance.Command{edit("secret"), instance.AddComment{Files: []string{"secret"}}} {
		if err := do("ana", nil, command); api.CodeOf(err) != api.InvalidInput {
			t.Errorf("moving a hidden file into sight with %T gives %v", command, err)
		}
	}
	err := errors.Join(do("ana", uploads{"second"}, edit("second")),
		do("ana", uploads{"remark"}, instance.AddComment{Files: []string{"remark"}}))
	if err != nil {
		t.Fatal(err)
	}
	for user, want := range map[string]string{"lin": "first second secret remark", "ana": "first second remark"} {
		sight := w.state.Sight(w.graph, instance.Caller{ID: user})
		got := slices.DeleteFunc(strings.Fields("first second secret remark other"),
			func(id string) bool { return !sight.HasFile(id) })
		if strings.Join(got, " ") != want {
			t.Errorf("%s may have %v", user, got)
		}
	}
}

// mark puts a value into every part of a fact that can hold users' values, and reports whether there is one.
func mark(part reflect.Value, value string) (marked bool) {
	switch part.Interface().(type) {
	case model.Variables:
		part.Set(reflect.ValueOf(model.Variables{"secret": value}))
		return true
	case events.List:
		part.Set(reflect.ValueOf(events.List{value}))
		return true
	case []events.Change:
		part.Set(reflect.ValueOf([]events.Change{{Field: "secret", To: value}}))
		return true
	}
	if part.Kind() == reflect.Pointer && part.IsNil() {
		part.Set(reflect.New(part.Type().Elem()))
	}
	part = reflect.Indirect(part)
	for i := 0; part.Kind() == reflect.Struct && i < part.NumField(); i++ {
		marked = part.Field(i).CanSet() && mark(part.Field(i), value) || marked
	}
	return marked
}

func TestNoTypeOfEventShowsAHiddenValue(t *testing.T) {
	g := graph.Compile(sketch(t, []string{"{inputs: [{name: secret, visibleTo: []}]}", "start > end"}))
	sight, tried := instance.New("i").Sight(g, instance.Caller{ID: "ana"}), 0
	for _, name := range events.Types() {
		fact, err := events.Decode(&events.Event{Type: name, Schema: 1, Data: []byte("{}")})
		if err != nil {
			t.Fatal(err)
		}
		if instance.New("i").Apply(fact, time.Time{}, "") != nil || !mark(reflect.ValueOf(fact), "zymosis") {
			continue
		}
		tried++
		if shown := asJSON(sight.Fact(fact)); strings.Contains(shown, "zymosis") {
			t.Errorf("Sight.Fact needs a case for %s, which it shows as %s", name, shown)
		}
	}
	if tried < 15 {
		t.Errorf("only %d types were tried", tried)
	}
}

func BenchmarkCheckingATable(b *testing.B) {
	w := newWorld(b, graph.Compile(sketch(b, []string{
		`{inputs: [{name: total, type: decimal, value: "sum(lines, .amount)"}, {name: lines, type: table, fields: [` +
			`{name: what, type: string, required: true}, {name: price, type: decimal, min: 0.01}, ` +
			`{name: count, type: integer, min: 1}, {name: amount, type: decimal, value: price * count}]}]}`,
		"start > a > end",
	})))
	for _, rows := range []int{100, 1000} {
		lines := slices.Repeat([]any{map[string]any{"what": "ink", "price": 19.99, "count": 3}}, rows)
		create := instance.Create{Origin: events.Origin{Starter: "lin", Variables: model.Variables{"lines": lines}}}
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			for b.Loop() {
				if _, _, err := instance.Decide(instance.New("i"), create, w.env("lin")); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
