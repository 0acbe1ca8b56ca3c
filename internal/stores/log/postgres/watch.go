package postgres

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/base/retry"
)

const (
	// pollInterval bounds the delay when a notification, or the reply to a write, is lost.
	pollInterval   = time.Second
	reconnectPause = 250 * time.Millisecond
	// unconfirmedHead is announced instead of a head that the standbys may not have.
	unconfirmedHead = "?"
)

// channel is where writers announce "NODE HEAD".
func (l *Log) channel() string { return "flowledger " + l.id }

// watch tells this node's followers of other nodes' appends, until the log closes.
func (l *Log) watch() {
	lost := false
	_ = retry.Until(l.open, backoff.NewConstantBackOff(reconnectPause), func() error {
		err := l.listen(func() {
			if lost {
				l.logger.Info("the PostgreSQL server is back")
			}
			lost = false
		})
		if l.usable() != nil {
			return nil
		}
		if !lost {
			lost = true
			l.logger.Warn("lost the PostgreSQL server; reconnecting", "error", err)
			l.pool.Reset()
		}
		return err
	})
}

// listen connects and follows the head until something fails. It calls alive whenever the server has answered.
func (l *Log) listen(alive func()) error {
	conn, err := pgx.ConnectConfig(l.open, l.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(l.open)
	for {
		// Listening again changes nothing, and shows that the connection is alive.
		ctx, cancel := context.WithTimeout(l.open, timeout)
		_, err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{l.channel()}.Sanitize())
		cancel()
		if err != nil {
			return err
		}
		if _, err := l.Head(l.open); err != nil {
			return err
		}
		alive()
		if err := l.hear(conn); err != nil {
			return err
		}
	}
}

// hear takes notifications until the next poll is due.
func (l *Log) hear(conn *pgx.Conn) error {
	ctx, cancel := context.WithTimeout(l.open, pollInterval)
	defer cancel()
	for {
		notification, err := conn.WaitForNotification(ctx)
		if ctx.Err() != nil {
			return l.open.Err()
		} else if err != nil {
			return err
		}
		node, text, _ := strings.Cut(notification.Payload, " ")
		if node == l.node {
			continue // The committer moves the head for this node's own appends, once they are in the tail.
		}
		if text == unconfirmedHead {
			discardNotifications(conn)
			return nil
		}
		if head, err := strconv.ParseUint(text, 10, 64); err == nil {
			l.tail.Advance(events.Position(head))
		}
	}
}

// discardNotifications drops those that have arrived already, since one poll answers them all.
func discardNotifications(conn *pgx.Conn) {
	done, cancel := context.WithCancel(context.Background())
	cancel()
	for {
		if _, err := conn.WaitForNotification(done); err != nil {
			return
		}
	}
}
