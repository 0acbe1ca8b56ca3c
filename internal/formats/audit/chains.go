package audit

import (
	"github.com/flowledger/flowledger/events"
)

// chains checks every stream's hash chain as a log goes by.
type chains struct {
	heads *heads
	// The append being read, if its end has not come yet: its stream, that
	// stream's head before it and now, and its size.
	open        bool
	stream      events.Stream
	before, now head
	bytes       int
}

func (c *chains) check(e *events.Event, at place) (err error) {
	if !c.open {
		c.before, err = c.heads.get(e.Stream)
		if err != nil {
			return err
		}
		c.stream, c.now, c.bytes = e.Stream, c.before, 0
	}
	c.bytes += events.Size([]events.Event{*e})
	switch {
	case e.Stream != c.stream:
		return faultf("%s: revision %d of %q is missing or out of order; %s stands in its place", at, c.now.length,
			c.stream, describe(e))
	case e.Revision > c.now.length:
		return faultf("%s: revision %d of %q is missing or out of order; next comes %s", at, c.now.length, c.stream,
			describe(e))
	case e.Revision < c.now.length:
		return faultf("%s: %s is repeated or out of order", at, describe(e))
	case e.Digest(c.now.hash) != e.Hash:
		return faultf("%s: %s has been changed: its hash does not fit its contents and the event before it", at, describe(e))
	case c.bytes > events.MaxAppendBytes || e.Stream == "":
		return faultf("%s: %s is in an append that no log would take", at, describe(e))
	}
	c.open, c.now = !e.Last, head{length: e.Revision + 1, hash: e.Hash}
	if c.open {
		return nil
	}
	return c.heads.set(c.stream, c.now)
}

func (c *chains) end() error {
	if c.open {
		return faultf("the end is cut off: revision %d of %q is missing", c.now.length, c.stream)
	}
	return nil
}
