package record

import (
	"github.com/flowledger/flowledger/events"
)

// Erase gives a stored append without the data that an erasure covers, and reports whether it covers any.
func Erase(stored []byte, erasure *events.Event) (erased []byte, covered bool, err error) {
	batch, err := Decode(nil, stored, 0)
	if err != nil {
		return nil, false, err
	}
	for i := range batch {
		if erasure.Covers(&batch[i]) {
			batch[i].Erase()
			covered = true
		}
	}
	return Encode(nil, batch), covered, nil
}
