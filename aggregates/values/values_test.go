package values_test

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

func TestNormalizedValuesSurviveJSONAndAreSizedExactly(t *testing.T) {
	got, err := values.Normalize(model.Variables{
		"whole": 2.0, "big": int64(math.MaxInt64), "small": uint8(7), "huge": 1e300, "part": 0.25, "bad\xff": "a\xffb",
		"typed": []string{"<\"\n\x01\u2028>"}, "struct": struct{ N float32 }{1.5}, "none": nil, "empty": []any(nil),
	})
	want := model.Variables{
		"whole": 2, "big": math.MaxInt64, "small": 7, "huge": 1e300, "part": 0.25, "bad\uFFFD": "a\uFFFDb",
		"typed": []any{"<\"\n\x01\u2028>"}, "struct": map[string]any{"N": 1.5}, "none": nil, "empty": []any{},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %#v, %v", got, err)
	}
	data, _ := json.Marshal(got)
	var back model.Variables
	if err := json.Unmarshal(data, &back); err != nil || !reflect.DeepEqual(back, want) {
		t.Errorf("came back as %#v, %v", back, err)
	}
	if size := values.Size(got); size != len(values.Text(map[string]any(got))) {
		t.Errorf("size %d, JSON %s", size, values.Text(map[string]any(got)))
	}
	if allocations := testing.AllocsPerRun(10, func() { values.Size(got) }); allocations > 0 {
		t.Errorf("Size allocates %v times", allocations)
	}
}

func TestWhatCannotBeKeptIsRefused(t *testing.T) {
	cycle := map[string]any{}
	cycle["self"] = cycle
	for name, c := range map[string]struct {
		value any
		want  api.Code
	}{
		"NaN": {math.NaN(), api.InvalidInput}, "channel": {make(chan int), api.InvalidInput},
		"uint64":  {uint64(math.MaxUint64), api.InvalidInput},
		"as text": {json.Number("9223372036854775808"), api.InvalidInput},
		"cycle":   {cycle, api.TooLarge}, "long": {strings.Repeat("x", values.MaxBytes), api.TooLarge},
	} {
		if _, err := values.Normalize(model.Variables{"v": c.value}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestACloneSharesNothing(t *testing.T) {
	original := model.Variables{"a": []any{map[string]any{"b": 1}}}
	values.Clone(original)["a"].([]any)[0].(map[string]any)["b"] = 2
	if text := values.Text(original); text != `{"a":[{"b":1}]}` || values.Clone(nil) == nil {
		t.Fatal(text)
	}
}

func TestNumbersAreComparedWithoutRounding(t *testing.T) {
	if !values.Equal([]any{2}, []any{2.0}) || values.Equal(1<<53+1, float64(1<<53)) ||
		values.Equal(math.MaxInt, float64(1<<63)) ||
		values.Equal("1", 1) {
		t.Fatal("wrong comparison")
	}
}

func TestIDs(t *testing.T) {
	for id, valid := range map[string]bool{
		"请假 1": true, strings.Repeat("界", 128): true, strings.Repeat("x", 129): false,
		"": false, "a/b": false, "a\n": false, ".": false, "..": false, "\xff": false,
	} {
		if err := values.CheckID("the id", id); (err == nil) != valid {
			t.Errorf("%q: %v", id, err)
		}
	}
}
