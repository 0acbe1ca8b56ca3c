package outbox

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/notice"
)

const (
	// The pauses between attempts double from firstPause up to longestPause, until patience has run out.
	firstPause, longestPause, patience = time.Second, time.Hour, 24 * time.Hour

	maxErrorLength = 300
)

// delivery is one notice for one recipient.
type delivery struct {
	ID string `json:"id"`
	// Number orders a queue's deliveries.
	Number int            `json:"n"`
	Type   api.NoticeType `json:"type"`
	To     string         `json:"to,omitempty"`
	// The notice is one of those of the append that begins at Revision.
	Stream   events.Stream `json:"stream"`
	Revision int           `json:"revision,omitempty"`
	At       time.Time     `json:"at"`

	Attempts  int       `json:"attempts,omitempty"`
	LastError string    `json:"error,omitempty"`
	LastAt    time.Time `json:"lastAt,omitzero"`
	NextAt    time.Time `json:"nextAt,omitzero"`
	// Pause is the last between two attempts, and RetriedAt when an admin last asked for one.
	Pause     time.Duration `json:"pause,omitempty"`
	RetriedAt time.Time     `json:"retriedAt,omitzero"`

	// notice is nil unless this turn has made the delivery.
	notice  *notice.Notice
	sending bool
}

func idOf(queue Queue, n *notice.Notice, to string) string {
	sum := sha256.Sum256([]byte(n.Key + "/" + queue.Name + "/" + to))
	return "msg_" + hex.EncodeToString(sum[:12])
}

// line is what deliveries share that must arrive in order.
type line struct {
	stream events.Stream
	to     string
}

func (d *delivery) line() line { return line{d.Stream, d.To} }

// attempted notes how an attempt went, and gives the delivery's status after it.
func (d *delivery) attempted(err error, now time.Time) api.DeliveryStatus {
	d.Attempts, d.LastAt, d.LastError, d.NextAt = d.Attempts+1, now, "", time.Time{}
	if err == nil {
		return api.DeliveryDelivered
	}
	d.LastError = fmt.Sprintf("%.*s", maxErrorLength, strings.ToValidUTF8(err.Error(), "\uFFFD"))
	giveUpAt := d.At.Add(patience)
	if !d.RetriedAt.IsZero() {
		giveUpAt = d.RetriedAt.Add(patience)
	}
	_, isPermanent := errors.AsType[permanent](err)
	if isPermanent || !now.Before(giveUpAt) {
		return api.DeliveryFailed
	}
	d.Pause = min(max(2*d.Pause, firstPause), longestPause)
	// Those that failed together do not all come back together.
	d.NextAt = now.Add(min(d.Pause+rand.N(d.Pause/5).Truncate(time.Millisecond), giveUpAt.Sub(now)))
	return api.DeliveryPending
}

// hurry makes it due, with pauses that begin anew.
func (d *delivery) hurry() { d.NextAt, d.Pause = time.Time{}, 0 }

func (d *delivery) present(status api.DeliveryStatus) api.NoticeDelivery {
	shown := api.NoticeDelivery{
		ID: d.ID, Type: d.Type, Status: status, To: d.To, Attempts: d.Attempts, LastError: d.LastError, CreatedAt: d.At,
	}
	_, kind, id := d.Stream.Parts()
	if kind == events.KindInstance {
		shown.InstanceID = id
	} else {
		shown.DefinitionID = id
	}
	if !d.LastAt.IsZero() {
		shown.LastAttemptAt = &d.LastAt
	}
	if !d.NextAt.IsZero() {
		shown.NextAttemptAt = &d.NextAt
	}
	return shown
}
