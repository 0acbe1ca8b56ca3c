package model

import (
	"bytes"
	"encoding/json"
)

// Variables are users' own values, by name. Anything that encodes as JSON may
// go in. What comes out is nil, bool, string, int for whole numbers that fit 64
// bits, float64 for others, []any or map[string]any.
type Variables map[string]any

// UnmarshalJSON keeps whole numbers exact, and refuses a number that it cannot keep.
func (v *Variables) UnmarshalJSON(data []byte) error {
	if err := decodeExact(data, (*map[string]any)(v)); err != nil {
		return err
	}
	_, err := settleNumbers(map[string]any(*v))
	return err
}

func decodeExact[T any](data []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// settleNumbers replaces each json.Number in a decoded value, in place.
func settleNumbers(value any) (settled any, err error) {
	switch value := value.(type) {
	case json.Number:
		return parseNumber(string(value))
	case []any:
		for i := range value {
			value[i], err = settleNumbers(value[i])
			if err != nil {
				return nil, err
			}
		}
	case map[string]any:
		for key := range value {
			value[key], err = settleNumbers(value[key])
			if err != nil {
				return nil, err
			}
		}
	}
	return value, nil
}
