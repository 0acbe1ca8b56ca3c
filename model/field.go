package model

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
)

// Field declares an input, an output or a field of a form.
type Field struct {
	Name     string    `json:"name"`
	Label    string    `json:"label,omitempty"`
	Type     FieldType `json:"type,omitempty"`
	Required bool      `json:"required,omitempty"`
	Default  any       `json:"default,omitempty"`
}

// UnmarshalJSON keeps a whole-number default exact.
func (f *Field) UnmarshalJSON(data []byte) error {
	type plain Field
	if err := decodeExact(data, (*plain)(f)); err != nil {
		return err
	}
	var err error
	f.Default, err = settleNumbers(f.Default)
	return err
}
