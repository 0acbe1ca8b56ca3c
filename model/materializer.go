package model

import "fmt"

// Materializer turns files of one format into models.
type Materializer interface {
	// Format is the name by which a caller forces this format, such as "bpmn".
	Format() string
	// Recognizes reports whether the file looks like this format.
	Recognizes(source []byte) bool
	// Materialize reads the file. It fails only if the file does not parse,
	// with a *SyntaxError if it knows the line; everything else is a problem of a draft.
	Materialize(source []byte) ([]Draft, error)
}

// Draft is one model read from a file.
type Draft struct {
	Model Model
	// Problems are those that only the file shows, such as an unknown key.
	Problems []Problem
	Places   Places
}

// Places says on which line of its file each part of a model stands.
type Places struct {
	Nodes map[string]int `json:"nodes,omitempty"`
	Lines map[string]int `json:"lines,omitempty"`
	// Keys holds top-level keys and their entries, such as "starters" and "triggers[0]".
	Keys map[string]int `json:"keys,omitempty"`
}

// SyntaxError says where a file stops making sense.
type SyntaxError struct {
	// Line counts from 1.
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }
