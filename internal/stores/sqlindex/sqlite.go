package sqlindex

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	sqlite "modernc.org/sqlite"

	"github.com/flowledger/flowledger/projections/index"
)

// The index can be made again, so a commit is not synced. The write-ahead log keeps the file sound all the same.
const (
	writerOptions = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(wal)" +
		"&_pragma=synchronous(normal)&_pragma=cache_size(-32000)&_pragma=secure_delete(on)" +
		"&_pragma=wal_autocheckpoint(16000)&_pragma=journal_size_limit(134217728)&_pragma=temp_store(memory)"
	readerOptions = "_pragma=busy_timeout(30000)&_pragma=query_only(1)" +
		"&_pragma=cache_size(-4000)&_pragma=temp_store(memory)"
	mostReaders = 8
)

// OpenSQLite opens the index in a folder. A file that is no sound database is made anew.
func OpenSQLite(ctx context.Context, dir string, logger *slog.Logger) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	store, err := openFile(ctx, dir)
	const corrupt, notADatabase = 11, 26
	if failure, ok := errors.AsType[*sqlite.Error](err); !ok ||
		failure.Code()&0xff != corrupt && failure.Code() != notADatabase {
		return store, err
	}
	logger.Warn("the index is damaged, and is built anew", "error", err)
	for _, ending := range []string{"", "-wal", "-shm"} {
		if err := os.RemoveAll(filepath.Join(dir, fileName+ending)); err != nil {
			return nil, err
		}
	}
	return openFile(ctx, dir)
}

const fileName = "index.db"

func openFile(ctx context.Context, dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(dir, fileName)), "/")
	address := (&url.URL{Scheme: "file", Path: path}).String() + "?"
	writers, err := openWriter(ctx, address+writerOptions)
	if err != nil {
		return nil, err
	}
	readers, err := sql.Open("sqlite", address+readerOptions)
	if err != nil {
		return nil, errors.Join(err, writers.Close())
	}
	readers.SetMaxOpenConns(mostReaders)
	readers.SetMaxIdleConns(mostReaders)
	file, err := os.OpenFile(filepath.Join(dir, fileName), os.O_RDWR, 0)
	if err != nil {
		return nil, errors.Join(err, readers.Close(), writers.Close())
	}
	return &Store{readers: readers, writers: writers, dialect: sqliteDialect{}, scrubber: &scrubber{file: file}}, nil
}

// OpenMemory opens an index that is lost when it is closed. Its reads and writes take turns.
func OpenMemory(ctx context.Context) (*Store, error) {
	db, err := openWriter(ctx, ":memory:")
	if err != nil {
		return nil, err
	}
	return &Store{readers: db, writers: db, dialect: sqliteDialect{}, uninterrupted: true}, nil
}

func openWriter(ctx context.Context, address string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.ExecContext(ctx, spacesSQL); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

type sqliteDialect struct{}

func (sqliteDialect) translate(statement string) string { return statement }

// create also writes the statistics of a large installation, so that a query has the same plan at every size.
func (sqliteDialect) create(name string, table *index.Table) []string {
	options, key := "WITHOUT ROWID", "'"+name+"'"
	if table.KeyColumns == 1 && table.Columns[0].Type == index.Integer {
		options, key = "", "NULL"
	}
	all := createStatements(name, table, [...]string{"INTEGER", "TEXT", "BLOB"}, options)
	statistics := []string{fmt.Sprintf("('%s', %s, '%s')", name, key, table.Spread)}
	for i, lookup := range table.Indexes {
		statistics = append(statistics, fmt.Sprintf("('%s', '%[1]s_%d', '%s')", name, i, lookup.Spread))
	}
	// Analysing the schema's own table makes sqlite_stat1, and has it read again.
	const analyse = "ANALYZE sqlite_schema"
	if table == index.Tables[0] {
		all = append(all, analyse)
	}
	all = append(all, "INSERT INTO sqlite_stat1 VALUES "+strings.Join(statistics, ", "))
	if table == index.Tables[len(index.Tables)-1] {
		all = append(all, analyse)
	}
	return all
}

func (sqliteDialect) write(ctx context.Context, tx *sql.Tx, b batch) error {
	// The driver would start a goroutine for each row to watch the context. The transaction watches it already.
	ctx = context.WithoutCancel(ctx)
	row := "(?" + strings.Repeat(", ?", len(b.columns)-1) + ")"
	if !b.inserts {
		return execEach(ctx, tx, fmt.Sprintf("DELETE FROM %s WHERE (%s) = %s", b.table, names(b.columns), row), b.rows, 1)
	}
	// A failure rolls the whole transaction back, so SQLite need keep no journal for a statement.
	insert := func(rows int) string {
		return "INSERT OR FAIL " + b.into("VALUES "+row+strings.Repeat(", "+row, rows-1))
	}
	whole := len(b.rows) - len(b.rows)%rowsAtOnce
	if err := execEach(ctx, tx, insert(rowsAtOnce), b.rows[:whole], rowsAtOnce); err != nil {
		return err
	}
	return execEach(ctx, tx, insert(1), b.rows[whole:], 1)
}

// rowsAtOnce share a statement, whose cursors then stay where the next row goes.
const rowsAtOnce = 32

// execEach runs a statement for each so many rows.
func execEach(ctx context.Context, tx *sql.Tx, text string, rows []index.Row, atOnce int) error {
	if len(rows) == 0 {
		return nil
	}
	statement, err := tx.PrepareContext(ctx, text)
	if err != nil {
		return err
	}
	defer statement.Close()
	for some := range slices.Chunk(rows, atOnce) {
		if _, err := statement.ExecContext(ctx, storable(slices.Concat(some...))...); err != nil {
			return err
		}
	}
	return nil
}

func (sqliteDialect) readOptions() *sql.TxOptions { return nil }

func (sqliteDialect) listTables() string {
	return "SELECT name FROM sqlite_schema WHERE type = 'table'"
}

// isMissingTable is false, since a read keeps the tables that it began with.
func (sqliteDialect) isMissingTable(error) bool { return false }
