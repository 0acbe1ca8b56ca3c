package model

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
)

// Variables are users' own values, by name. Anything that encodes as JSON may
// go in. What comes out is nil, bool, string, int for whole numbers that fit 64
// bits, float64 for others, []any or map[string]any.
type Variables map[string]any

// UnmarshalJSON keeps whole numbers exact.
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

func parseNumber(text string) (any, error) {
	if whole, err := strconv.Atoi(text); err == nil {
		return whole, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil, fmt.Errorf("the number %.40s is out of range; send it as a string", text)
	}
	if number == math.Trunc(number) && math.Abs(number) < 1<<63 {
		return int(number), nil
	}
	return number, nil
}
