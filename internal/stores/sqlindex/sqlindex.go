// Package sqlindex keeps the index in SQLite or PostgreSQL.
//
// One table, flowledger_index, has a row for each space: its checkpoint, and the prefix of its tables. So a rebuilt
// space takes the place of the live one by a change to two rows.
package sqlindex

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/index"
)

// Store is an [index.Store].
type Store struct {
	readers, writers *sql.DB
	dialect          dialect
	// uninterrupted is set for a database that lives in its one connection, which the driver closes after a
	// statement that was cancelled.
	uninterrupted bool
	// scrubber is nil unless the index is a file.
	scrubber *scrubber
}

// dialect is what differs between the two databases.
type dialect interface {
	// translate gives a statement in which tables already have their names, as the database wants it.
	translate(statement string) string
	// create gives the statements that make a table, with its indexes.
	create(name string, table *index.Table) []string
	write(ctx context.Context, tx *sql.Tx, b batch) error
	readOptions() *sql.TxOptions
	// listTables gives their names, in a column "name".
	listTables() string
	// isMissingTable reports whether a statement failed because its space had just been dropped.
	isMissingTable(err error) bool
}

func (s *Store) guard(ctx context.Context) context.Context {
	if s.uninterrupted {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

const spacesSQL = `CREATE TABLE IF NOT EXISTS flowledger_index (
	space TEXT PRIMARY KEY, prefix TEXT NOT NULL, checkpoint TEXT NOT NULL)`

// querier is a database or a transaction.
type querier interface {
	QueryRowContext(ctx context.Context, statement string, args ...any) *sql.Row
}

// row runs a statement that gives a space's prefix and checkpoint. Both are empty if it gives nothing.
func (s *Store) row(
	ctx context.Context, from querier, statement string, args ...any,
) (prefix, checkpoint string, err error) {
	err = from.QueryRowContext(ctx, s.dialect.translate(statement), args...).Scan(&prefix, &checkpoint)
	if errors.Is(err, sql.ErrNoRows) {
		return "", "", nil
	}
	return prefix, checkpoint, err
}

const findSQL = `SELECT prefix, checkpoint FROM flowledger_index WHERE space = ?`

// Checkpoint implements [index.Store]. It asks by the writers' connections, which long reads cannot use up.
func (s *Store) Checkpoint(ctx context.Context, space projections.Space) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	_, checkpoint, err := s.row(s.guard(ctx), s.writers, findSQL, string(space))
	return checkpoint, err
}

var tableName = regexp.MustCompile(`\{(\w+)\}`)

// Read implements [index.Store].
func (s *Store) Read(ctx context.Context, space projections.Space, read func(string, index.Query) error) error {
	ctx = s.guard(ctx)
	tx, err := s.readers.BeginTx(ctx, s.dialect.readOptions())
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It wrote nothing.
	prefix, checkpoint, err := s.row(ctx, tx, findSQL, string(space))
	if err != nil {
		return err
	}
	return read(checkpoint, func(statement index.SQL, into []any, each func() error) error {
		if prefix == "" {
			return nil
		}
		text := s.dialect.translate(tableName.ReplaceAllString(statement.Text, prefix+"$1"))
		rows, err := tx.QueryContext(ctx, text, storable(statement.Args)...)
		if s.dialect.isMissingTable(err) {
			return projections.ErrRewound
		}
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := rows.Scan(into...); err != nil {
				return err
			}
			if each == nil {
				continue
			}
			if err := each(); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

// storable replaces, in place, each text that PostgreSQL would refuse. What it becomes equals no id.
func storable(args []any) []any {
	for i, arg := range args {
		if text, isText := arg.(string); isText && (strings.ContainsRune(text, 0) || !utf8.ValidString(text)) {
			args[i] = "\x01" + hex.EncodeToString([]byte(text))
		}
	}
	return args
}

// Close implements [index.Store].
func (s *Store) Close() error {
	err := errors.Join(s.readers.Close(), s.writers.Close())
	if s.scrubber != nil {
		_ = s.scrubber.file.Close() // Each scrub has synced what it wrote.
	}
	return err
}
