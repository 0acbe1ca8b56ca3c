package postgres

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/flowledger/flowledger/events"
)

const (
	// pollInterval bounds the delay when a notification, or the reply to a write, is lost.
	pollInterval   = time.Second
	reconnectPause = 250 * time.Millisecond
)

// channel is where writers announce "NODE HEAD".
func (l *Log) channel() string { return "flowledger " + l.id }

// watch tells this node's followers of other nodes' appends, until the log closes.
func (l *Log) watch() {
	for reported := false; l.usable() == nil; {
		conn, err := pgx.ConnectConfig(l.open, l.pool.Config().ConnConfig)
		if err == nil {
			if reported {
				l.logger.Info("the PostgreSQL server is back")
			}
			reported, err = false, l.listen(conn)
			_ = conn.Close(l.open)
		}
		if l.usable() != nil {
			return
		}
		if !reported {
			reported = true
			l.logger.Warn("lost the PostgreSQL server; reconnecting", "error", err)
			l.pool.Reset()
		}
		select {
		case <-time.After(reconnectPause):
		case <-l.open.Done():
		}
	}
}

func (l *Log) listen(conn *pgx.Conn) error {
	for {
		// Listening again changes nothing, and shows that the connection is alive.
		ctx, cancel := context.WithTimeout(l.open, timeout)
		_, err := conn.Exec(ctx, "LISTEN "+pgx.Identifier{l.channel()}.Sanitize())
		cancel()
		if err == nil {
			_, err = l.Head(l.open)
		}
		if err == nil {
			err = l.hear(conn)
		}
		if err != nil {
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
		// The committer announces this node's own appends, once they are in the tail.
		node, text, _ := strings.Cut(notification.Payload, " ")
		if head, err := strconv.ParseUint(text, 10, 64); err == nil && node != l.node {
			l.tail.Advance(events.Position(head))
		}
	}
}
