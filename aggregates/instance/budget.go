package instance

import (
	"fmt"

	"github.com/flowledger/flowledger/aggregates/values"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

const (
	// MaxSteps is how many nodes one command may enter, unless the model has more.
	MaxSteps = 1000
	// MaxLive bounds an instance's live visits, tokens and open items together, so that one append can always cancel them.
	MaxLive = 5000

	// reserveBytes is kept free in an append for the last step and for incidents.
	reserveBytes = 96 << 10
	// eventBytes allows for the parts of an envelope whose size a decision does not know.
	eventBytes = events.EnvelopeBytes + 64
	// Up to these, a decision is surely small and is not measured.
	fewFacts, fewBytes = 48, 32 << 10
)

// budget keeps one command's facts within one append.
type budget struct {
	steps int
	// payload is the size of the users' values recorded so far.
	payload int
	// bytes is the size of the first measured facts.
	measured, bytes int
}

// exhausted says why no more nodes may be entered, or gives nil.
func (d *decision) exhausted() error {
	if d.steps >= max(MaxSteps, len(d.Graph.Nodes)) {
		return fmt.Errorf("it took %d steps without waiting; end the loop or put a timer in it, then retry", d.steps)
	}
	return d.room(1, 0)
}

// room says why that many more live things, with facts of that size, do not fit.
func (d *decision) room(things, bytes int) error {
	if len(d.Visits)+len(d.Tokens)+len(d.Items)+things > MaxLive {
		return fmt.Errorf("more than %d steps and work items would be open at once; retry when some are done", MaxLive)
	}
	d.payload += bytes
	if len(d.facts)+things <= fewFacts && d.payload <= fewBytes {
		return nil
	}
	// The last fact may yet be replaced, so it is measured anew each time.
	size := d.bytes
	for i := d.measured; i < len(d.facts); i++ {
		d.bytes, d.measured = size, i
		if data, err := events.Encode(d.facts[i]); err == nil {
			size += eventBytes + len(d.Caller.ID) + len(data[0])
		}
	}
	if size+things*eventBytes+bytes > events.MaxAppendBytes-reserveBytes {
		return fmt.Errorf("it did more without waiting than one append of %d MiB can hold; retry to go on",
			events.MaxAppendBytes>>20)
	}
	return nil
}

// admit refuses variables that would take the instance past its limit.
func (d *decision) admit(variables model.Variables) error {
	if len(variables) == 0 {
		return nil
	}
	if size := values.Size(merged(d.Values, variables)); size > values.MaxBytes {
		return api.TooLarge.Errorf(
			"the variables would take %d KiB, and an instance may hold %d KiB; keep large data elsewhere and pass a reference",
			size>>10, values.MaxBytes>>10)
	}
	if err := d.room(0, values.Size(variables)); err != nil {
		return api.TooLarge.Errorf("%v", err)
	}
	return nil
}
