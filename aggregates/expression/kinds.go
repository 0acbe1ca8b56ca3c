package expression

import (
	"time"

	"github.com/flowledger/flowledger/aggregates/values"
)

// kind names a value's type in a message.
func kind(value any) string {
	switch value.(type) {
	case nil:
		return "nil"
	case bool:
		return "a boolean"
	case int, float64:
		return "a number"
	case string:
		return "a string"
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	case time.Time:
		return "a time"
	case time.Duration:
		return "a duration"
	}
	return "a time zone"
}

func as[T any](what string, value any) T {
	typed, ok := value.(T)
	if !ok {
		fail("%s must be %s, not %s", what, kind(typed), kind(value))
	}
	return typed
}

func asBool(what string, value any) bool     { return as[bool](what, value) }
func asString(what string, value any) string { return as[string](what, value) }
func asList(what string, value any) []any    { return as[[]any](what, value) }

func asFloat(what string, value any) float64 {
	if whole, ok := value.(int); ok {
		return float64(whole)
	}
	return as[float64](what, value)
}

func asInt(what string, value any) int {
	if number, ok := value.(float64); ok {
		whole, ok := values.Whole(number)
		if !ok {
			fail("%s must be a whole number of at most 64 bits, not %v", what, number)
		}
		return whole
	}
	return as[int](what, value)
}

func isNumber(value any) bool {
	switch value.(type) {
	case int, float64:
		return true
	}
	return false
}

func listOf[T any](elements []T) []any {
	list := make([]any, len(elements))
	for i, element := range elements {
		list[i] = element
	}
	return list
}

// plain turns the times, durations and zones in a value into text.
func plain(value any) any {
	switch v := value.(type) {
	case time.Time:
		return v.Format(time.RFC3339Nano)
	case time.Duration:
		return v.String()
	case *time.Location:
		return v.String()
	case float64:
		if whole, ok := values.Whole(v); ok {
			return whole
		}
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = plain(element)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, member := range v {
			object[key] = plain(member)
		}
		return object
	}
	return value
}

func text(value any) string { return values.Text(plain(value)) }
