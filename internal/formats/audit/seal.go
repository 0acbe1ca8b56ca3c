package audit

import (
	"context"
	"encoding/json"
	"errors"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

const maxWaypoints = 16

// seal commits to a log's first events. Events and Digest are the proof; the rest helps to name a fault.
type seal struct {
	Format int         `json:"seal"`
	Events int         `json:"events"`
	Digest events.Hash `json:"digest"`
	// Last is the hash of the last event, and LastEvent its description.
	Last      events.Hash `json:"last"`
	LastEvent string      `json:"lastEvent,omitempty"`
	// Waypoints are the digests so far, in brief, after every Stride events.
	Stride    int      `json:"stride"`
	Waypoints []string `json:"waypoints,omitempty"`
	Streams   []byte   `json:"streams"`
	Order     []byte   `json:"order"`
}

// Seal digests the whole log so far. It refuses a log whose hash chains are broken.
func Seal(ctx context.Context, log events.Log) (json.RawMessage, error) {
	read, format, err := snapshot(ctx, log)
	if err != nil {
		return nil, err
	}
	s := seal{Format: format, Stride: 1}
	var last events.Event
	total, err := walk(read, func(e *events.Event, t *tally) {
		last = *e
		s.mark(t)
	})
	if broken, ok := errors.AsType[fault](err); ok {
		return nil, api.WrongState.Errorf("the log does not verify, so it was not sealed: %s", broken)
	} else if err != nil {
		return nil, err
	}
	s.Events, s.Digest, s.Last = total.events, total.digest, total.last
	s.Streams, s.Order = total.streams.cells, total.order.cells
	if s.Events > 0 {
		s.LastEvent = describe(&last)
	}
	return json.Marshal(s)
}

// mark adds a waypoint if one is due, and drops every other one when there are too many.
func (s *seal) mark(t *tally) {
	if t.events%s.Stride != 0 {
		return
	}
	s.Waypoints = append(s.Waypoints, brief(t.digest))
	if len(s.Waypoints) == maxWaypoints {
		for i := range maxWaypoints / 2 {
			s.Waypoints[i] = s.Waypoints[2*i+1]
		}
		s.Waypoints, s.Stride = s.Waypoints[:maxWaypoints/2], 2*s.Stride
	}
}

// CheckSeal refuses a text that is not a whole seal.
func CheckSeal(text []byte) error {
	_, err := parseSeal(append(json.RawMessage{}, text...))
	return err
}

// parseSeal gives nil for no seal.
func parseSeal(text json.RawMessage) (*seal, error) {
	if text == nil {
		return nil, nil
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return nil, notASeal(err.Error())
	}
	var s seal
	err = json.Unmarshal(decoded, &s)
	switch {
	case s.Format > events.FormatVersion:
		return nil, api.Malformed.Errorf(
			"the seal is in format %d, and this release reads up to format %d; upgrade Flowledger",
			s.Format, events.FormatVersion)
	case err != nil:
		return nil, notASeal(misread(err))
	case !s.whole():
		return nil, api.Malformed.Errorf("this is not a whole seal; give what `flowledger audit seal` printed")
	}
	written, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	if err := sameObject(decoded, written); err != nil {
		return nil, notASeal(err.Error())
	}
	return &s, nil
}

func notASeal(why string) error {
	return api.Malformed.Errorf("this is not a seal, or it is damaged: %s; give what `flowledger audit seal` printed", why)
}

// whole reports whether a seal's parts are all there and fit each other.
func (s *seal) whole() bool {
	empty := newTally()
	return s.Format >= events.FirstFormat && s.Events >= 0 && s.Stride >= 1 &&
		len(s.Waypoints) == s.Events/s.Stride &&
		(s.Events > 0 || s.Digest == empty.digest) &&
		len(s.Streams) == len(empty.streams.cells) && len(s.Order) == len(empty.order.cells)
}
