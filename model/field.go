package model

import (
	"bytes"
	"encoding/json"
)

// FieldType is the kind of value that a field takes. Empty means TypeAny.
type FieldType string

// The field types.
const (
	TypeString  FieldType = "string"
	TypeInteger FieldType = "integer"
	TypeNumber  FieldType = "number"
	TypeBoolean FieldType = "boolean"
	TypeObject  FieldType = "object"
	TypeArray   FieldType = "array"
	TypeAny     FieldType = "any"
	// TypeText is a string on several lines.
	TypeText FieldType = "text"
	// TypeDecimal is a number of at most 15 digits, of which at most [Field.Places] are decimals.
	TypeDecimal FieldType = "decimal"
	// TypeDate is a day such as "2026-03-01", and TypeDateTime an RFC 3339 time.
	TypeDate     FieldType = "date"
	TypeDateTime FieldType = "datetime"
	// TypeChoice is the value of one of the field's Options.
	TypeChoice FieldType = "choice"
	// TypeUser and TypeDepartment are the id of one that exists and is enabled.
	TypeUser       FieldType = "user"
	TypeDepartment FieldType = "department"
	// TypeTable is a list of rows, each an object of the field's own Fields.
	TypeTable FieldType = "table"
	// TypeFile is sent as an upload's id, and held as an object of id, name, size and sha256.
	TypeFile FieldType = "file"
)

// Field declares an input, an output, a field of a form or a column of a table.
type Field struct {
	Name     string    `json:"name"`
	Label    string    `json:"label,omitempty"`
	Type     FieldType `json:"type,omitempty"`
	Required bool      `json:"required,omitempty"`
	Default  any       `json:"default,omitempty"`
	Help     string    `json:"help,omitempty"`
	// Summary shows an input in lists.
	Summary bool `json:"summary,omitempty"`

	// Min and Max are inclusive. They bound a number, a date, or the length of a text, list or table.
	Min any `json:"min,omitempty"`
	Max any `json:"max,omitempty"`
	// Pattern is a regular expression that the whole text must match.
	Pattern string `json:"pattern,omitempty"`
	// When is a condition. While it does not hold, the field is not shown or required, and its value is left out.
	When Expression `json:"when,omitempty"`
	// Value makes the field computed. In a table it sees its row's columns.
	Value Expression `json:"value,omitempty"`
	// VisibleTo, unless nil, hides the value from all but admins, auditors, and the people of these nodes and of
	// those where it is filled in.
	VisibleTo *List[string] `json:"visibleTo,omitempty"`

	// Scale and Unit are for a decimal.
	Scale *int   `json:"scale,omitempty"`
	Unit  string `json:"unit,omitempty"`
	// DatePattern, such as "dd/MM/yyyy", is a second way in which a date or datetime may be sent.
	DatePattern string `json:"datePattern,omitempty"`
	// Options are for a choice.
	Options *List[Option] `json:"options,omitempty"`
	// Multiple makes a choice, user, department or file a list of them.
	Multiple bool `json:"multiple,omitempty"`
	// Fields are a table's columns.
	Fields *List[Field] `json:"fields,omitempty"`
	// Accept holds the endings that a file's name may have, such as ".pdf".
	Accept *List[string] `json:"accept,omitempty"`
}

// Places is how many decimals a decimal may have: its Scale, or 2.
func (f Field) Places() int {
	if f.Scale == nil {
		return 2
	}
	return *f.Scale
}

// UnmarshalJSON keeps whole numbers exact.
func (f *Field) UnmarshalJSON(data []byte) error {
	type plain Field
	if err := decodeExact(data, (*plain)(f)); err != nil {
		return err
	}
	for _, value := range []*any{&f.Default, &f.Min, &f.Max} {
		settled, err := settleNumbers(*value)
		if err != nil {
			return err
		}
		*value = settled
	}
	return nil
}

// List is a slice that a [Field] holds by pointer, so that fields can be compared with ==.
type List[T any] []T

// ListOf makes a list.
func ListOf[T any](items ...T) *List[T] { return (*List[T])(&items) }

// All gives the items. A nil list has none.
func (l *List[T]) All() []T {
	if l == nil {
		return nil
	}
	return *l
}

// MarshalJSON writes an empty list as one, since an empty VisibleTo differs from none.
func (l List[T]) MarshalJSON() ([]byte, error) { return json.Marshal(append([]T{}, l...)) }

// Option is what a choice offers. In a file, one without a label may be just its value.
type Option struct {
	// Value is a string, a number or a boolean.
	Value any    `json:"value"`
	Label string `json:"label,omitempty"`
}

type labelledOption Option

// MarshalJSON writes an option without a label as its value.
func (o Option) MarshalJSON() ([]byte, error) {
	if o.Label == "" {
		return json.Marshal(o.Value)
	}
	return json.Marshal(labelledOption(o))
}

// UnmarshalJSON reads a value or an object.
func (o *Option) UnmarshalJSON(data []byte) (err error) {
	if bytes.HasPrefix(data, []byte("{")) {
		err = decodeExact(data, (*labelledOption)(o))
	} else {
		err = decodeExact(data, &o.Value)
	}
	if err != nil {
		return err
	}
	o.Value, err = settleNumbers(o.Value)
	return err
}

// Check is a condition that must hold once each field of its form is right by itself.
type Check struct {
	Rule Expression `json:"rule"`
	// Message is what people are told if it does not hold, and Field the one beside which they read it.
	Message string `json:"message,omitempty"`
	Field   string `json:"field,omitempty"`
}
