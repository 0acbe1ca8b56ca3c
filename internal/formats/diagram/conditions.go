package diagram

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/aggregates/expression"
	"github.com/flowledger/flowledger/internal/design"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/model"
)

var comparisons = map[expression.Operator]translate.Phrase{
	expression.Equals: translate.Phrase("%s is %s"), expression.Differs: translate.Phrase("%s is not %s"),
	expression.Over: translate.Phrase("%s over %s"), expression.AtLeast: translate.Phrase("%s at least %s"),
	expression.Under: translate.Phrase("%s under %s"), expression.AtMost: translate.Phrase("%s at most %s"),
	expression.Contains: translate.Phrase("%s contains %s"), expression.Has: translate.Phrase("%s includes %s"),
}

var comparisonsOfTimes = map[expression.Operator]translate.Phrase{
	expression.Over: translate.Phrase("%s after %s"), expression.AtLeast: translate.Phrase("%s on or after %s"),
	expression.Under: translate.Phrase("%s before %s"), expression.AtMost: translate.Phrase("%s on or before %s"),
}

// condition says a plain one in words, such as "Amount over 5,000". Any other stays as it is written.
func (r Reader) condition(source model.Expression) string {
	if source == design.Unset {
		return r.say("No condition yet")
	}
	plain, isPlain := expression.ReadCondition(source)
	if !isPlain {
		return string(source)
	}
	var parts []string
	for _, comparison := range plain.Comparisons {
		parts = append(parts, r.comparison(comparison))
	}
	if plain.Any {
		return strings.Join(parts, r.say(" or "))
	}
	return strings.Join(parts, r.say(" and "))
}

func (r Reader) comparison(c expression.Comparison) string {
	field := r.field(c.Name)
	label, words := cmp.Or(field.Label, field.Name), comparisons[c.Operator]
	switch {
	case c.Operator == expression.IsEmpty:
		return r.say("%s is empty", label)
	case c.Operator == expression.IsFilled:
		return r.say("%s is filled in", label)
	case field.Type == model.TypeDate, field.Type == model.TypeDateTime:
		words = cmp.Or(comparisonsOfTimes[c.Operator], words)
	}
	if _, isWhole := c.Value.(int); isWhole {
		field.Scale = new(0)
	}
	if field.Type == model.TypeInteger {
		field.Type = model.TypeDecimal // It is grouped in thousands.
	}
	field.Multiple = false
	return r.say(words, label, r.values().Value(field, c.Value))
}

// field is only a name for a variable that no form declares.
func (r Reader) field(name string) model.Field {
	if i := slices.IndexFunc(r.fields, func(field model.Field) bool { return field.Name == name }); i >= 0 {
		return r.fields[i]
	}
	return model.Field{Name: name}
}

func (r Reader) values() readable.Reader {
	return readable.Reader{
		Language: r.Language, Zone: time.UTC, NamesZone: true,
		User:       func(id string) string { return nameBy(r.User, id) },
		Department: func(id string) string { return nameBy(r.Department, id) },
	}
}
