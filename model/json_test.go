package model_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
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

func TestANumberIsKeptOrRefused(t *testing.T) {
	for given, want := range map[string]string{
		"9223372036854775807": "9223372036854775807", "-9223372036854775808": "-9223372036854775808",
		"9007199254740993.0": "9007199254740993", "9.007199254740993e15": "9007199254740993",
		"1e300": "1e+300", "0e-999": "0", "1234567890123.45": "1234567890123.45",
		"3.14159265358979323846": "3.141592653589793", "1.2345678901234568e+30": "1.2345678901234568e+30",
		"9.9999999999999992e+22": "1e+23",
		// An earlier release stored these.
		"9223372036854776000": "9223372036854776000", "-9223372036854776000": "-9223372036854776000",
		"18446744073709552000": "18446744073709552000",

		"9223372036854775808": "", "-9223372036854775809": "", "18446744073709551615": "", "9223372036854775808.0": "",
		"9.223372036854775809e18": "", "9007199254740993.5": "", "1234567890123456.78": "", "1e-400": "", "1e400": "",
	} {
		var variables model.Variables
		var field model.Field
		err := json.Unmarshal([]byte(`{"n":[`+given+`]}`), &variables)
		fieldErr := json.Unmarshal([]byte(`{"default":`+given+`}`), &field)
		written, _ := json.Marshal(variables)
		if (err != nil) != (want == "") || (fieldErr != nil) != (want == "") ||
			err == nil && string(written) != `{"n":[`+want+`]}` {
			t.Errorf("%s: got %s, %v and %v", given, written, err, fieldErr)
		}
	}
}

func TestEveryFloatThatIsWrittenIsReadAgain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		for _, number := range []float64{math.Float64frombits(random.Uint64() >> 2), math.Ldexp(random.Float64(), 80)} {
			number = math.Ldexp(number, -random.IntN(45))
			written, _ := json.Marshal(model.Variables{"n": number})
			var read model.Variables
			if err := json.Unmarshal(written, &read); err != nil {
				t.Fatal(err)
			}
			if again, _ := json.Marshal(read); string(again) != string(written) {
				t.Fatalf("%s came back as %s", written, again)
			}
		}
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
