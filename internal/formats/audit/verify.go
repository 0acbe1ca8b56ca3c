package audit

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
)

// Observer sees events in the order of the log.
type Observer func(*events.Event)

// Verify checks every hash chain and, unless the seal is nil, that the log
// begins with the very events that were sealed. What is wrong with the log is
// in the verdict; an error means that it could not be checked. Observers see each event that passes.
func Verify(ctx context.Context, log events.Log, seal json.RawMessage, observers ...Observer) (api.Verdict, error) {
	head, err := log.Head(ctx)
	if err != nil {
		return api.Verdict{}, err
	}
	read := logSource(ctx, log, head)
	return verify(read, read, seal, observers)
}

// VerifyBackup is [Verify] for a backup, which must also be whole.
func VerifyBackup(r io.Reader, seal json.RawMessage, observers ...Observer) (api.Verdict, error) {
	return (&backupReader{from: r}).verify(seal, observers...)
}

func (b *backupReader) verify(seal json.RawMessage, observers ...Observer) (api.Verdict, error) {
	verdict, err := verify(b.read, b.readAgain, seal, observers)
	if err == nil && b.broken != "" {
		verdict.OK, verdict.Fault = false, strings.TrimSuffix(b.broken+"; "+verdict.Fault, "; ")
	}
	return verdict, err
}

// verify reads the events once, and again only if that helps to name a fault.
func verify(read, again source, sealText json.RawMessage, observers []Observer) (api.Verdict, error) {
	s, err := parseSeal(sealText)
	if err != nil {
		return api.Verdict{}, err
	}
	against := comparison{seal: s}
	total, err := walk(read, func(e *events.Event, t *tally) {
		for _, observe := range observers {
			observe(e)
		}
		if s != nil {
			against.observe(t)
		}
	})
	if err == nil && s != nil {
		err = against.judge(total, again)
	}
	if found, ok := errors.AsType[fault](err); ok {
		return api.Verdict{Events: total.events, Fault: string(found)}, nil
	} else if err != nil {
		return api.Verdict{}, err
	}
	return api.Verdict{OK: true, Events: total.events, Erased: total.erasures.report()}, nil
}

// walk checks the chains, and tallies each event that passes before it is visited.
func walk(read source, visit func(*events.Event, *tally)) (*tally, error) {
	t := newTally()
	c := &chains{heads: newHeads(streamsInMemory), erasures: t.erasures}
	defer c.heads.close()
	err := read(func(e *events.Event, at place) error {
		if err := c.check(e, at); err != nil {
			return err
		}
		t.add(e, c)
		visit(e, t)
		return nil
	})
	if err != nil {
		return t, err
	}
	return t, c.end()
}
