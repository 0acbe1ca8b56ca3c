// Package values holds the rules for users' own values: their canonical forms,
// their size, and how they compare.
package values

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// MaxBytes is the most that a set of variables, or one value, may take as JSON.
const MaxBytes = 256 << 10

var (
	errTooDeep  = fmt.Errorf("nests more than %d levels deep; flatten it", model.MaxDepth)
	errTooLarge = fmt.Errorf("passes the limit of %d KiB as JSON; keep large data elsewhere and pass a reference to it",
		MaxBytes>>10)
)

// Normalize copies variables deeply into the canonical forms of
// [model.Variables], which a round trip through JSON leaves equal. It gives nil
// for none. It refuses with api.TooLarge past [MaxBytes] or [model.MaxDepth],
// and with api.InvalidInput what JSON cannot hold.
func Normalize(variables model.Variables) (model.Variables, error) {
	if len(variables) == 0 {
		return nil, nil
	}
	var c copier
	copied, name, err := c.object(variables, 0)
	if errors.Is(err, errTooLarge) {
		return nil, refusal("the set of variables", "", err)
	}
	if err != nil {
		return nil, refusal(fmt.Sprintf("the variable %.128q", name), name, err)
	}
	return copied, nil
}

// NormalizeValue is [Normalize] for one value.
func NormalizeValue(value any) (any, error) {
	var c copier
	copied, err := c.value(value, 0)
	if err != nil {
		return nil, refusal("the value", "", err)
	}
	return copied, nil
}

func refusal(subject, field string, cause error) error {
	if errors.Is(cause, errTooDeep) || errors.Is(cause, errTooLarge) {
		return api.TooLarge.Errorf("%s %v", subject, cause)
	}
	refused := api.InvalidInput.Errorf("%s %v", subject, cause)
	refused.Field = field
	return refused
}

// copier counts bytes as it goes, so that it stops early on a huge or cyclic value.
type copier struct{ size int }

func (c *copier) grow(bytes int) error {
	c.size += bytes
	if c.size > MaxBytes {
		return errTooLarge
	}
	return nil
}

func (c *copier) value(value any, depth int) (any, error) {
	switch v := value.(type) {
	case nil, bool, int:
	case string:
		if len(v) > MaxBytes {
			return nil, errTooLarge
		}
		if !utf8.ValidString(v) {
			value = strings.ToValidUTF8(v, "\uFFFD")
		}
	case int64:
		value = int(v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("holds %v, which is not a finite number", v)
		}
		if whole, ok := Whole(v); ok {
			value = whole
		}
	case []any:
		return c.list(v, depth+1)
	case map[string]any:
		copied, _, err := c.object(v, depth+1)
		return copied, err
	case model.Variables:
		return c.value(map[string]any(v), depth)
	default:
		return c.foreign(v, depth)
	}
	return value, c.grow(Size(value))
}

func (c *copier) list(list []any, depth int) ([]any, error) {
	if depth > model.MaxDepth {
		return nil, errTooDeep
	}
	err := c.grow(punctuation(len(list)))
	if err != nil {
		return nil, err
	}
	copied := make([]any, len(list))
	for i, element := range list {
		copied[i], err = c.value(element, depth)
		if err != nil {
			return nil, err
		}
	}
	return copied, nil
}

// object also gives the key at fault.
func (c *copier) object(object map[string]any, depth int) (map[string]any, string, error) {
	if depth > model.MaxDepth {
		return nil, "", errTooDeep
	}
	err := c.grow(punctuation(len(object)) + len(object))
	if err != nil {
		return nil, "", err
	}
	copied := make(map[string]any, len(object))
	for key, member := range object {
		key = strings.ToValidUTF8(key, "\uFFFD")
		c.size += stringSize(key)
		if _, taken := copied[key]; taken {
			return nil, key, errors.New("has keys that differ only in bytes that are not UTF-8")
		}
		copied[key], err = c.value(member, depth)
		if err != nil {
			return nil, key, err
		}
	}
	return copied, "", nil
}

// foreign takes a struct, a typed slice or the like as it encodes.
func (c *copier) foreign(value any, depth int) (any, error) {
	data, err := json.Marshal(model.Variables{"": value})
	if err != nil {
		return nil, fmt.Errorf("cannot be written as JSON: %w", err)
	}
	var decoded model.Variables
	if err := decoded.UnmarshalJSON(data); err != nil {
		return nil, fmt.Errorf("is refused: %w", err)
	}
	return c.value(decoded[""], depth)
}

// Whole gives the integer that a float stands for, if there is one.
func Whole(number float64) (int, bool) {
	if number == math.Trunc(number) && math.Abs(number) < 1<<63 {
		return int(number), true
	}
	return 0, false
}

// Clone copies canonical variables deeply. The result is never nil.
func Clone(variables model.Variables) model.Variables {
	cloned := make(model.Variables, len(variables))
	for name, value := range variables {
		cloned[name] = cloneValue(value)
	}
	return cloned
}

func cloneValue(value any) any {
	switch v := value.(type) {
	case []any:
		cloned := make([]any, len(v))
		for i, element := range v {
			cloned[i] = cloneValue(element)
		}
		return cloned
	case map[string]any:
		return map[string]any(Clone(v))
	}
	return value
}
