package audit

import (
	"github.com/flowledger/flowledger/events"
)

// chains checks every stream's hash chain as a log goes by.
type chains struct {
	heads    *heads
	erasures *erasures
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
	case e.IsErased() && events.IsErasure(e.Type):
		return faultf("%s: %s has lost its data, which no erasure does", at, describe(e))
	case c.bytes > events.MaxAppendBytes || e.Stream == "":
		return faultf("%s: %s is in an append that no log would take", at, describe(e))
	}
	left, covered := c.now.gaps.after(e)
	if e.IsErased() {
		c.erasures.open++
	} else if events.IsErasure(e.Type) {
		c.erasures.add(e, covered)
	}
	c.open, c.now = !e.Last, head{length: e.Revision + 1, hash: e.Hash, gaps: left}
	if c.open {
		return nil
	}
	return c.heads.set(c.stream, c.now)
}

func (c *chains) end() error {
	if c.open {
		return faultf("the end is cut off: revision %d of %q is missing", c.now.length, c.stream)
	}
	if c.erasures.open == 0 {
		return nil
	}
	stream, count, err := c.heads.withGaps()
	if err != nil {
		return err
	}
	return faultf("%d events of %q have lost their data, and no erasure covers them; the log has %d such events", count,
		stream, c.erasures.open)
}
