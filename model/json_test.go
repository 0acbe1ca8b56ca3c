package model_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"github.com/flowledger/flowledger/model"
)

func TestNumbersStayExact(t *testing.T) {
	var m model.Model
	source := `{"variables":{"a":9007199254740993,"b":[2.0,0.5],"c":{"d":1e3}},
		"inputs":[{"name":"n","default":9007199254740993}]}`
	if err := json.Unmarshal([]byte(source), &m); err != nil {
		t.Fatal(err)
	}
	want := model.Variables{"a": 9007199254740993, "b": []any{2, 0.5}, "c": map[string]any{"d": 1000}}
	if !reflect.DeepEqual(m.Variables, want) || m.Inputs[0].Default != 9007199254740993 {
		t.Fatalf("got %#v", m)
	}
	if err := json.Unmarshal([]byte(`{"a":1e999}`), &m.Variables); err == nil {
		t.Fatal("a number out of range was read")
	}
}

func TestKeysWithTwoShapesKeepTheirShape(t *testing.T) {
	for _, keys := range []string{
		`"candidate":{"userIds":["ana"]}`, `"candidate":[{"userIds":["ana"]},{"groupIds":["hr"]}]`,
		`"count":2`, `"count":{"chosenAt":"b","max":3}`, `"version":3`, `"version":"published"`,
	} {
		source := `{"id":"a","type":"task",` + keys + `}`
		var n model.Node
		if err := json.Unmarshal([]byte(source), &n); err != nil {
			t.Fatal(err)
		}
		if written, _ := json.Marshal(n); string(written) != source {
			t.Errorf("%s came back as %s", source, written)
		}
	}
}

func TestAllNodesGivesAScopeBeforeItsContents(t *testing.T) {
	m := model.Model{Nodes: []model.Node{{ID: "a", Nodes: []model.Node{{ID: "b"}}}, {ID: "c"}}}
	var ids []string
	for n := range m.AllNodes() {
		ids = append(ids, n.ID)
	}
	if !slices.Equal(ids, []string{"a", "b", "c"}) {
		t.Fatal(ids)
	}
}
