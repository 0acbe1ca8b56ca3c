package values

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/model"
)

// Equal reports whether two values are the same, numbers being compared exactly by value.
func Equal(a, b any) bool {
	if variables, ok := b.(model.Variables); ok {
		b = map[string]any(variables)
	}
	switch x := a.(type) {
	case nil, bool, string:
		return a == b
	case int, float64:
		order, ok := CompareNumbers(a, b)
		return ok && order == 0
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, Equal)
	case map[string]any:
		y, ok := b.(map[string]any)
		return ok && maps.EqualFunc(x, y, Equal)
	case model.Variables:
		return Equal(map[string]any(x), b)
	}
	return reflect.DeepEqual(a, b)
}

// CompareNumbers orders two numbers without rounding either. It reports false
// unless both are int or float64.
func CompareNumbers(a, b any) (order int, ok bool) {
	switch x := a.(type) {
	case int:
		switch y := b.(type) {
		case int:
			return cmp.Compare(x, y), true
		case float64:
			return compareMixed(x, y), true
		}
	case float64:
		switch y := b.(type) {
		case int:
			return -compareMixed(y, x), true
		case float64:
			return cmp.Compare(x, y), true
		}
	}
	return 0, false
}

func compareMixed(x int, y float64) int {
	if whole, ok := Whole(y); ok {
		return cmp.Compare(x, whole)
	}
	if y >= 1<<63 {
		return -1
	}
	return cmp.Compare(float64(x), y)
}

// Text is a value for people to read: nil is empty, a string is itself, and
// anything else is JSON.
func Text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case int:
		return strconv.Itoa(v)
	}
	text, _ := JSON(value) // Canonical values always encode.
	return string(text)
}

// JSON is compact, and leaves "<" and "&" as they are, since people read it.
func JSON[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// Describe is a value as a message quotes it, cut short.
func Describe(value any) string {
	switch value := value.(type) {
	case nil:
		return "nil"
	case string:
		return fmt.Sprintf("%.60q", value)
	}
	return fmt.Sprintf("%.60s", Text(value))
}
