package audit

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// JSON readers disagree about repeated keys, letter case and broken Unicode, and Go's
// takes many spellings of an id, a hash or a time. What is verified is what Go has
// read. So a text counts only if it is what would be written for that very reading.

// sameObject says how a JSON object differs from the one that Flowledger would write in
// its place, or gives nil. Only space, the order of keys and escapes in strings may differ.
func sameObject(given, written []byte) error {
	if bytes.Equal(given, written) {
		return nil
	}
	var got, want map[string]jsontext.Value
	if err := jsonv2.Unmarshal(given, &got); err != nil {
		return ambiguity(err)
	}
	if err := jsonv2.Unmarshal(written, &want); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(got)) {
		value, expected := got[key], want[key]
		if expected == nil {
			return fmt.Errorf("the key %.60q does not belong there", key)
		}
		if value.Canonicalize() != nil || expected.Canonicalize() != nil || !bytes.Equal(value, expected) {
			return fmt.Errorf("%q is not in the form that Flowledger writes", key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if got[key] == nil {
			return fmt.Errorf("the key %q is missing", key)
		}
	}
	return nil
}

// ambiguity words what the strict reader has refused.
func ambiguity(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return err
	case errors.Is(err, jsontext.ErrDuplicateName):
		return fmt.Errorf("the key %.60q is repeated", syntax.JSONPointer.LastToken())
	}
	return syntax.Err
}
