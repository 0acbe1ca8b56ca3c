package instance

import (
	"errors"
	"fmt"

	"github.com/flowledger/flowledger/aggregates/expression"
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
)

// Work is counted in the units of expressions, and never in time, so that a command decides alike on any machine.
// The engine's own searches count too, at about the same price.
const (
	// pauseWork is the work after which a command begins nothing new.
	pauseWork = 400_000
	// maxStageWork is the most that one node may take to begin, and again to leave.
	maxStageWork = expression.MaxWork

	// What one unit pays for: bytes that are measured, or entries of a list that are passed over.
	bytesPerUnit, entriesPerUnit = 32, 16
	// The prices of asking the directory, and of finding a cron schedule's next time.
	lookUpWork, cronWork = 500, 5000
)

const (
	// Past pauseBytes a command enters no more nodes, and past postponeBytes it also postpones those that it has entered.
	pauseBytes, postponeBytes = 768 << 10, 816 << 10
	// reserveBytes is kept free in an append for the last step and for incidents.
	reserveBytes = 96 << 10
	// eventBytes allows for the parts of an envelope whose size a decision does not know.
	eventBytes = events.EnvelopeBytes + 64
	// postponedBytes is what a visit takes in RunPaused.
	postponedBytes = 32
	// Up to these, a decision is surely small and is not measured.
	fewFacts, fewBytes = 48, 32 << 10
)

var errTooMuchWork = fmt.Errorf("together, this node's expressions and rules take more than %d units of work; "+
	"spread them over several nodes, or leave work of this size to a service", maxStageWork)

// budget keeps one command short, and its facts within one append.
type budget struct {
	steps int
	// work is all that has been done, and workBefore what had been when the present stage began.
	work, workBefore int
	// payload is the size of the users' values recorded so far.
	payload int
	// valueBytes is at least the size of the instance's variables, or 0 if that is not known.
	valueBytes int
	// bytes is the size of the first measured facts.
	measured, bytes int
}

func (d *decision) stepLimit() int { return max(MaxSteps, len(d.Graph.Nodes)) }

// beginStage gives a part of a step its own allowance of work, or says why it has to wait.
func (d *decision) beginStage() error {
	d.workBefore = d.work
	if d.size() > postponeBytes {
		return d.overrun()
	}
	return nil
}

// workLeft is what the present stage may still do. With nothing left, it says why.
func (d *decision) workLeft() (int, error) {
	if d.workBefore > pauseWork {
		return 0, d.overrun()
	}
	left := maxStageWork - (d.work - d.workBefore)
	if left <= 0 {
		return 0, errTooMuchWork
	}
	return left, nil
}

// spend pays for work that the present stage is about to do.
func (d *decision) spend(work int) error {
	if _, err := d.workLeft(); err != nil {
		return err
	}
	d.work += work
	return nil
}

// mayEnter says why no more nodes may be entered, or gives nil if one may, with that many watchers.
func (d *decision) mayEnter(watchers int) error {
	if d.steps >= d.stepLimit() || d.work > pauseWork || d.size() > pauseBytes || d.people.bytes > pauseAnswerBytes ||
		d.earlier.Appends >= MaxAppends {
		return d.overrun()
	}
	return d.room(1+watchers, 0)
}

// room says why that many more live things, with facts of that size, do not fit.
func (d *decision) room(things, bytes int) error {
	if len(d.Visits)+len(d.Tokens)+len(d.Items)+things > MaxLive {
		return fmt.Errorf("more than %d steps and work items would be open at once; retry when some are done", MaxLive)
	}
	d.payload += bytes
	capacity := events.MaxAppendBytes - reserveBytes - postponedBytes*len(d.Visits)
	needed := things*eventBytes + bytes
	switch {
	case d.size()+needed <= capacity:
		return nil
	case needed+d.people.bytes+4*eventBytes > capacity:
		return fmt.Errorf("this one step would write %d KiB, more than an append of %d MiB can hold; "+
			"give it fewer people, fewer items or a shorter name", needed>>10, events.MaxAppendBytes>>20)
	}
	return d.overrun()
}

// size is about what the facts so far take in an append, or 0 if that is surely little.
func (d *decision) size() int {
	if len(d.facts) <= fewFacts && d.payload+d.people.bytes <= fewBytes {
		return 0
	}
	// A last NodeEntered may yet be replaced, so it is measured anew each time.
	size := d.bytes
	for i := d.measured; i < len(d.facts); i++ {
		if data, err := events.Encode(d.facts[i]); err == nil {
			size += eventBytes + len(d.Caller.ID) + len(d.Caller.Via) + len(data[0])
		}
		if _, entered := d.facts[i].(*events.NodeEntered); !entered || i < len(d.facts)-1 {
			d.bytes, d.measured = size, i+1
		}
	}
	return size + d.people.bytes
}

// admit refuses variables that would take the instance past its limit.
func (d *decision) admit(variables model.Variables) error {
	if len(variables) == 0 {
		return nil
	}
	given := values.Size(variables)
	if size := d.sizeWith(variables, given); size > values.MaxBytes {
		return api.TooLarge.Errorf(
			"the variables would take %d KiB, and an instance may hold %d KiB; keep large data elsewhere and pass a reference",
			size>>10, values.MaxBytes>>10)
	}
	err := d.room(0, given)
	if err != nil && !errors.Is(err, errPause) {
		return api.TooLarge.Errorf("%v", err)
	}
	return err
}

// sizeWith is at least what the instance's variables take with some more, and is exact if that is past their limit.
// It spares a run of many steps measuring them all at each.
func (d *decision) sizeWith(variables model.Variables, given int) int {
	d.work += 2*len(d.Values) + given/bytesPerUnit
	if d.valueBytes == 0 || d.valueBytes+given > values.MaxBytes {
		d.valueBytes = values.Size(d.Values)
		d.work += d.valueBytes / bytesPerUnit
	}
	d.valueBytes += given
	if d.valueBytes <= values.MaxBytes {
		return d.valueBytes
	}
	d.work += d.valueBytes / bytesPerUnit
	return values.Size(merged(d.Values, variables))
}
