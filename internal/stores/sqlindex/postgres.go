package sqlindex

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	pgx "github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/flowledger/flowledger/internal/stores/pgsession"
	"github.com/flowledger/flowledger/projections/index"
)

// The index can be made again, so a commit waits neither for the disk nor for a standby. A node that stalls must
// not keep a checkpoint's row from the others.
const sessionSQL = `
SET default_transaction_isolation = 'read committed';
SET synchronous_commit = off; SET jit = off; SET work_mem = '32MB'; SET random_page_cost = 1.1;
SET lock_timeout = '60s'; SET idle_in_transaction_session_timeout = '30s'`

// OpenPostgres opens the index in a database, which may be the log's.
func OpenPostgres(ctx context.Context, address string) (*Store, error) {
	config, settings, err := pgsession.Parse(address)
	if err != nil {
		return nil, err
	}
	// Each statement is planned for its own values: one person reads ten requests, and another a million.
	config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeExec
	open := func(connections int) *sql.DB {
		db := stdlib.OpenDB(*config.ConnConfig, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			return settings.Apply(ctx, conn, sessionSQL)
		}))
		db.SetMaxOpenConns(connections)
		db.SetMaxIdleConns(connections)
		return db
	}
	store := &Store{readers: open(int(config.MaxConns)), writers: open(2), dialect: postgresDialect{}}
	err = store.inTransaction(ctx, func(ctx context.Context, tx *sql.Tx) error {
		// Nodes that start together take turns. The key is "Flix" in ASCII.
		_, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock(1181510008, 0); "+spacesSQL)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return store, nil
}

type postgresDialect struct{}

var instr = regexp.MustCompile(`instr\(([\w.]+), \?\)`)

func (postgresDialect) translate(statement string) string {
	var numbered strings.Builder
	for i, part := range strings.Split(instr.ReplaceAllString(statement, "position(CAST(? AS BYTEA) IN $1)"), "?") {
		if i > 0 {
			numbered.WriteString("$" + strconv.Itoa(i))
		}
		numbered.WriteString(part)
	}
	return numbered.String()
}

func (postgresDialect) create(name string, table *index.Table) []string {
	return createStatements(name, table, [...]string{"BIGINT", `TEXT COLLATE "C"`, "BYTEA"}, "")
}

// write sends an array for each column, so that a batch is one statement.
func (d postgresDialect) write(ctx context.Context, tx *sql.Tx, b batch) error {
	arrays, parameters := []any{pgx.QueryExecModeDescribeExec}, make([]string, len(b.columns))
	for i, column := range b.columns {
		array := make([]any, len(b.rows))
		for j, row := range b.rows {
			array[j] = row[i]
		}
		arrays, parameters[i] = append(arrays,
			storable(array)), "?::"+[...]string{"bigint", "text", "bytea"}[column.Type]+"[]"
	}
	rows := "SELECT * FROM unnest(" + strings.Join(parameters, ", ") + ")"
	text := fmt.Sprintf("DELETE FROM %s WHERE (%s) IN (%s)", b.table, names(b.columns), rows)
	if b.inserts {
		text = "INSERT " + b.into(rows)
	}
	_, err := tx.ExecContext(ctx, d.translate(text), arrays...)
	return err
}

func (postgresDialect) readOptions() *sql.TxOptions {
	return &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}
}

func (postgresDialect) listTables() string {
	return "SELECT CAST(tablename AS TEXT) AS name FROM pg_tables WHERE schemaname = ANY (current_schemas(false))"
}

func (postgresDialect) isMissingTable(err error) bool {
	const undefinedTable, deadlock = "42P01", "40P01"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == undefinedTable || failure.Code == deadlock)
}
