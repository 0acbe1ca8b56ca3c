package events

import (
	"encoding/json"

	"github.com/flowledger/flowledger/model"
)

var formFacts = []factType{
	of[FieldFilesAdded]().since(2), of[CommentAdded]().since(2), of[FieldsRecomputed]().since(2),
	of[InputsChanged]().since(2), of[NamingChanged]().since(2), of[VariablesConcealed]().since(2),
}

// File is an upload as it was when it was attached.
type File struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// FieldFile is a file in a field.
type FieldFile struct {
	File
	// Field is the variable that holds it, and Column its column if that is a table.
	Field  string `json:"field"`
	Column string `json:"column,omitempty"`
}

// FieldFilesAdded follows the event that first puts these files into their fields.
type FieldFilesAdded struct {
	Files []FieldFile `json:"files"`
}

// CommentAdded is the actor's remark on an instance.
type CommentAdded struct {
	Text  string `json:"text,omitempty"`
	Files []File `json:"files,omitempty"`
}

// FieldsRecomputed follows a change of variables with what it means for the fields that are computed or conditional.
type FieldsRecomputed struct {
	Variables model.Variables `json:"variables,omitempty"`
	// Removed names those that no longer apply, or can no longer be worked out.
	Removed []string `json:"removed,omitempty"`
}

// InputsChanged follows a WorkItemFinished with what that has changed of the inputs.
type InputsChanged struct {
	Item    ItemNumber `json:"item"`
	Node    string     `json:"node"`
	Changes []Change   `json:"changes,omitempty"`
}

// Change is one input before and after. Nil stands for no value.
type Change struct {
	Field string `json:"field"`
	From  any    `json:"from"`
	To    any    `json:"to"`
}

// UnmarshalJSON keeps whole numbers exact.
func (c *Change) UnmarshalJSON(data []byte) error {
	var members model.Variables
	if err := json.Unmarshal(data, &members); err != nil {
		return err
	}
	c.Field, _ = members["field"].(string)
	c.From, c.To = members["from"], members["to"]
	return nil
}

// NamingChanged says whether the instance's name follows its model's title from now on.
type NamingChanged struct {
	ByTitle bool `json:"byTitle"`
}

// VariablesConcealed restricts values that came from a caller, a child or an earlier version, where they were
// restricted.
type VariablesConcealed struct {
	// Audiences holds, for each variable or column, the nodes whose people may see it.
	Audiences map[string][]string `json:"audiences,omitempty"`
	// ChildID is set if that child's report holds restricted values.
	ChildID string `json:"childId,omitempty"`
}

// The stored names.

func (*FieldFilesAdded) EventType() string    { return "FieldFilesAdded" }
func (*CommentAdded) EventType() string       { return "CommentAdded" }
func (*FieldsRecomputed) EventType() string   { return "FieldsRecomputed" }
func (*InputsChanged) EventType() string      { return "InputsChanged" }
func (*NamingChanged) EventType() string      { return "NamingChanged" }
func (*VariablesConcealed) EventType() string { return "VariablesConcealed" }
