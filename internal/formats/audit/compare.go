package audit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flowledger/flowledger/events"
)

// comparison holds a log whose chains are sound against a seal.
type comparison struct {
	seal *seal
	// agreed is how many events the waypoints vouch for.
	agreed int
	// The tally after as many events as were sealed, and after the last of them.
	// In an untouched log these are the same moment.
	atCount, atLast *tally
}

func (c *comparison) observe(t *tally) {
	if t.events <= c.seal.Events && t.events == c.agreed+c.seal.Stride &&
		brief(t.digest) == c.seal.Waypoints[c.agreed/c.seal.Stride] {
		c.agreed = t.events
	}
	if t.events == c.seal.Events {
		c.atCount = t.clone()
	}
	if t.last == c.seal.Last {
		c.atLast = t.clone()
	}
}

// judge gives nil if the seal holds, and otherwise as exact a fault as the seal allows.
func (c *comparison) judge(total *tally, again source) error {
	s := c.seal
	if s.Events == 0 || c.atCount != nil && c.atCount.digest == s.Digest {
		return nil
	}
	var findings []string
	if c.atCount != nil && bytes.Equal(c.atCount.streams.cells, s.Streams) {
		findings = append(findings, "events have been reordered", c.firstOutOfPlace(c.atCount, again))
	} else {
		sealed := cmp.Or(c.atLast, c.atCount, total)
		findings = c.changedStreams(sealed)
		if c.atLast == nil {
			findings = append(findings, "the end is cut off or rewritten: the last event sealed, "+s.LastEvent+", is gone")
		}
		findings = append(findings, c.firstOutOfPlace(sealed, again))
	}
	if total.events < s.Events {
		findings = append(findings, fmt.Sprintf("%d events were sealed and %d are left", s.Events, total.events))
	}
	return faultf("the seal does not hold: %s", strings.Join(findings, "; "))
}

func (c *comparison) changedStreams(t *tally) (findings []string) {
	extra, missing := t.streams.differ(c.seal.Streams)
	now, then := streamLengths(extra), streamLengths(missing)
	for _, name := range slices.Sorted(maps.Keys(then)) {
		switch has, had := now[name], then[name]; {
		case has == 0:
			findings = append(findings, fmt.Sprintf("stream %q has been removed, with its %d events", name, had))
		case has < had:
			findings = append(findings, fmt.Sprintf("stream %q has lost its events from revision %d to %d", name, has, had-1))
		default:
			findings = append(findings, fmt.Sprintf("stream %q has been rewritten", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		// Without the last sealed event, these cannot be told from streams written since.
		if then[name] == 0 && c.atLast != nil {
			findings = append(findings, fmt.Sprintf("stream %q has been inserted", name))
		}
	}
	return findings
}

// firstOutOfPlace reads the events again to find the first that follows another than it did.
func (c *comparison) firstOutOfPlace(t *tally, again source) string {
	if unsealed, _ := t.order.differ(c.seal.Order); len(unsealed) > 0 {
		var before events.Hash
		if found, ok := errors.AsType[fault](again(func(e *events.Event, at place) error {
			neighbours := pairOf(before, e.Hash)
			before = e.Hash
			if slices.ContainsFunc(unsealed, func(item []byte) bool { return pair(item) == neighbours }) {
				return faultf("the first difference is at %s, which holds %s", at, describe(e))
			}
			return nil
		})); ok {
			return string(found)
		}
	}
	return fmt.Sprintf("the first difference is among events %d to %d, counting from 1", c.agreed+1,
		min(c.agreed+c.seal.Stride, c.seal.Events))
}
