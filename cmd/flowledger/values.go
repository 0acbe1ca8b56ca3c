package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

// pairFlag is a flag that is given once for each NAME=VALUE.
func pairFlag[M ~map[string]V, V any](
	flags *pflag.FlagSet, into *M, name, usage string, parse func(string) (V, error),
) {
	flags.Func(name, usage, func(pair string) error {
		key, text, ok := strings.Cut(pair, "=")
		if !ok || key == "" {
			return errors.New(`write a name, "=" and a value`)
		}
		value, err := parse(text)
		if *into == nil {
			*into = M{}
		}
		(*into)[key] = value
		return err
	})
}

func variableFlags(flags *pflag.FlagSet, into *model.Variables) {
	*into = model.Variables{}
	pairFlag(flags, into, "var",
		"set a variable as `NAME=VALUE`; a value that is JSON is read as such, any other as text", parseValue)
	flags.Func("vars", "set variables from a JSON `OBJECT`", func(object string) error {
		var given model.Variables
		if err := json.Unmarshal([]byte(object), &given); err != nil {
			return fmt.Errorf("write a JSON object: %w", err)
		}
		maps.Copy(*into, given)
		return nil
	})
}

// parseValue passes JSON on as it is, so that no number is rounded here.
func parseValue(text string) (any, error) {
	if json.Valid([]byte(text)) {
		return json.RawMessage(text), nil
	}
	return text, nil
}

func asText[S ~string](text string) (S, error) { return S(text), nil }

func choiceFlags(flags *pflag.FlagSet, into *api.Choices) {
	flags.StringVar(&into.Route, "route", "", "choose the `LINE` to take")
	pairFlag(flags, &into.Executors, "executors", "choose a later task's people as `NODE=USER,...`",
		func(users string) ([]string, error) {
			return strings.Split(users, ","), nil
		})
	pairFlag(flags, &into.Deadlines, "deadline", "choose a later task's deadline as `NODE=DURATION`",
		asText[model.Duration])
	pairFlag(flags, &into.Counts, "count", "choose how many must approve a later task as `NODE=N`", strconv.Atoi)
}

func timeFlag(flags *pflag.FlagSet, into *time.Time, name, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		for _, layout := range []string{time.RFC3339Nano, time.DateTime, time.DateOnly} {
			*into, err = time.ParseInLocation(layout, text, time.Local)
			if err == nil {
				return nil
			}
		}
		return errors.New(`write 2030-01-31T09:00:00Z, or a local "2030-01-31 09:00:00" or 2030-01-31`)
	})
}

func textFlag[S ~string](flags *pflag.FlagSet, into *S, name, usage string) {
	flags.Func(name, usage, func(text string) error { *into = S(text); return nil })
}

func parseVersion(text string) (int, error) {
	version, err := strconv.Atoi(text)
	if err != nil || version < 1 {
		return 0, usagef("%q is not a version; write a number from 1", text)
	}
	return version, nil
}

// requiredText is a flag that may be absent, but not empty.
func requiredText(flags *pflag.FlagSet, into *string, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		*into = text
		if text == "" {
			return errors.New("it is empty; give it a value or leave it out")
		}
		return nil
	})
}
