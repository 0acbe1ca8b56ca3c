package sqlindex

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/index"
)

// writeTimeout bounds a transaction, so that a store which stalls shows as a failure.
const writeTimeout = 2 * time.Minute

func (s *Store) inTransaction(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	return s.scrubber.write(func() error { return s.transact(ctx, work) })
}

func (s *Store) transact(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	ctx = s.guard(ctx)
	tx, err := s.writers.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(ctx, tx); err != nil {
		_ = tx.Rollback() // The first error is the one to tell.
		return err
	}
	return tx.Commit()
}

// Commit implements [index.Store]. Moving the checkpoint comes first, so that of several nodes only one writes.
func (s *Store) Commit(
	ctx context.Context, space projections.Space, expected, next string, changes index.Changes,
) error {
	return s.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		prefix, err := s.advance(ctx, tx, space, expected, next)
		if err != nil {
			return err
		}
		for _, table := range index.Tables {
			if changes[table] == nil {
				continue
			}
			for _, b := range batchesOf(prefix+table.Name, table, changes[table]) {
				if len(b.rows) == 0 {
					continue
				}
				if err := s.dialect.write(ctx, tx, b); err != nil {
					return fmt.Errorf("writing %s: %w", table.Name, err)
				}
			}
		}
		return nil
	})
}

// advance moves a checkpoint, and gives the prefix of the space's tables, which it makes for a first one.
func (s *Store) advance(
	ctx context.Context, tx *sql.Tx, space projections.Space, expected, next string,
) (string, error) {
	statement, args := `UPDATE flowledger_index SET checkpoint = ? WHERE space = ? AND checkpoint = ?`, []any{
		next, string(space), expected,
	}
	if expected == "" {
		statement = `INSERT INTO flowledger_index (checkpoint, space, prefix) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`
		args[2] = "flowledger_" + strings.ToLower(rand.Text()[:8]) + "_"
	}
	prefix, _, err := s.row(ctx, tx, statement+" RETURNING prefix, checkpoint", args...)
	switch {
	case err != nil:
		return "", err
	case prefix == "":
		return "", projections.ErrCheckpointMoved
	case expected != "":
		return prefix, nil
	}
	var statements []string
	for _, table := range index.Tables {
		statements = append(statements, s.dialect.create(prefix+table.Name, table)...)
	}
	_, err = tx.ExecContext(ctx, strings.Join(statements, ";\n"))
	return prefix, err
}

// Replace implements [index.Store].
func (s *Store) Replace(ctx context.Context, space, with projections.Space, expected string) error {
	return s.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		prefix, _, err := s.row(ctx, tx,
			`DELETE FROM flowledger_index WHERE space = ? AND checkpoint = ? RETURNING prefix, checkpoint`, string(with),
			expected)
		if err != nil {
			return err
		}
		if prefix == "" {
			return projections.ErrCheckpointMoved
		}
		if err := s.drop(ctx, tx, space); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, s.dialect.translate(`INSERT INTO flowledger_index VALUES (?, ?, ?)`), string(space),
			prefix, expected)
		return err
	})
}

// Clear implements [index.Store].
func (s *Store) Clear(ctx context.Context, space projections.Space) error {
	return s.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error { return s.drop(ctx, tx, space) })
}

// drop finds the tables by their prefix, since an older version's may be others than this one's.
func (s *Store) drop(ctx context.Context, tx *sql.Tx, space projections.Space) error {
	prefix, _, err := s.row(ctx, tx, `DELETE FROM flowledger_index WHERE space = ? RETURNING prefix, checkpoint`,
		string(space))
	if err != nil || prefix == "" {
		return err
	}
	var statements sql.NullString
	err = tx.QueryRowContext(ctx, s.dialect.translate(`SELECT string_agg('DROP TABLE ' || name, ';') FROM (`+
		s.dialect.listTables()+`) AS t WHERE substr(name, 1, ?) = ?`), len(prefix), prefix).Scan(&statements)
	if err != nil || !statements.Valid {
		return err
	}
	_, err = tx.ExecContext(ctx, statements.String)
	return err
}

// batch is rows to put into a table or to delete from it.
type batch struct {
	table   string
	columns []index.Column
	rows    []index.Row
	// inserts is false for a delete, and onConflict empty unless some of the rows may be there.
	inserts    bool
	onConflict string
}

func batchesOf(name string, table *index.Table, change *index.Change) [4]batch {
	var clearing batch
	if len(change.Clear) > 0 {
		owner := slices.IndexFunc(table.Columns, func(c index.Column) bool { return c.Name == table.Owner })
		clearing = batch{table: name, columns: table.Columns[owner : owner+1]}
		for _, value := range change.Clear {
			clearing.rows = append(clearing.rows, index.Row{value})
		}
	}
	return [4]batch{
		clearing,
		{table: name, columns: table.Columns[:table.KeyColumns], rows: change.Delete},
		{table: name, columns: table.Columns, rows: change.Put, onConflict: onConflict(table), inserts: true},
		{table: name, columns: table.Columns, rows: change.Add, inserts: true},
	}
}

func onConflict(table *index.Table) string {
	var sets []string
	for _, c := range table.Columns {
		switch c.Keep {
		case index.Latest:
			sets = append(sets, fmt.Sprintf("%s = excluded.%[1]s", c.Name))
		case index.Least, index.Greatest:
			beats := map[index.Keep]string{index.Least: "<", index.Greatest: ">"}[c.Keep]
			sets = append(sets,
				fmt.Sprintf("%s = CASE WHEN excluded.%[1]s %s t.%[1]s THEN excluded.%[1]s ELSE t.%[1]s END", c.Name, beats))
		}
	}
	if len(sets) == 0 {
		return "ON CONFLICT DO NOTHING"
	}
	return "ON CONFLICT (" + names(table.Columns[:table.KeyColumns]) + ") DO UPDATE SET " + strings.Join(sets, ", ")
}

// into is the batch's statement after INSERT, given a VALUES or SELECT that gives its rows.
func (b batch) into(rows string) string {
	return fmt.Sprintf("INTO %s AS t %s %s", b.table, rows, b.onConflict)
}

func names(columns []index.Column) string {
	all := make([]string, len(columns))
	for i, column := range columns {
		all[i] = column.Name
	}
	return strings.Join(all, ", ")
}

// createStatements make a table and its indexes, which are named by their number.
func createStatements(name string, table *index.Table, types [3]string, options string) []string {
	var columns strings.Builder
	for _, column := range table.Columns {
		fmt.Fprintf(&columns, "%s %s, ", column.Name, types[column.Type])
	}
	all := []string{
		fmt.Sprintf("CREATE TABLE %s (%sPRIMARY KEY (%s)) %s", name, &columns, names(table.Columns[:table.KeyColumns]),
			options),
	}
	for i, lookup := range table.Indexes {
		statement := fmt.Sprintf("CREATE INDEX %s_%d ON %[1]s (%[3]s)", name, i, lookup.Columns)
		if lookup.Where != "" {
			statement += " WHERE " + lookup.Where
		}
		all = append(all, statement)
	}
	return all
}
