package events

var formFacts = []factType{of[FieldFilesAdded]().since(2), of[CommentAdded]().since(2)}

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

// The stored names.

func (*FieldFilesAdded) EventType() string { return "FieldFilesAdded" }
func (*CommentAdded) EventType() string    { return "CommentAdded" }
