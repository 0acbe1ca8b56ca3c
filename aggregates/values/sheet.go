package values

import (
	"time"
)

// Sheet is a spreadsheet that is being written, a row at a time. The first row is its header.
type Sheet interface {
	// Add takes cells that are nil, a string, a bool, an int, a float64, a time.Time or a [Day].
	Add(cells []any) error
	// MostRows is the format's limit, or 0.
	MostRows() int
	// Finish writes what is left.
	Finish() error
	// Close frees what it holds, finished or not.
	Close() error
}

// Day is a date without a time.
type Day time.Time
