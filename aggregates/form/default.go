package form

import (
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

// CheckDefault gives a field's default as it would be held, or what is wrong with it. Reads is as for [Compile], and
// may be nil for a field without expressions.
func CheckDefault(field model.Field, value any, reads func(model.Expression) []string) (held any, fault *Fault) {
	given := model.Variables{field.Name: value}
	result := Compile([]model.Field{field}, nil, reads).CheckValue(field.Name, Entry{Given: given}, beforeAnyRun{})
	if len(result.Faults) > 0 {
		return nil, &result.Faults[0]
	}
	return result.Apply(given)[field.Name], nil
}

// beforeAnyRun is the world of a model by itself: anyone may exist, and nothing has a value yet.
type beforeAnyRun struct{}

func (beforeAnyRun) Eval(model.Expression, func(string) (any, bool)) (any, error) {
	return nil, ErrNotKnown
}
func (beforeAnyRun) Exists(model.FieldType, string) bool         { return true }
func (beforeAnyRun) Lacks(string, func(string) (any, bool)) bool { return false }
func (beforeAnyRun) File(string) (events.File, bool)             { return events.File{}, false }
