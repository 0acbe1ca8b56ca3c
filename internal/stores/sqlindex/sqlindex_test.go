package sqlindex_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/flowledger/flowledger/internal/stores/sqlindex"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/index"
)

func table(name string) *index.Table {
	return index.Tables[slices.IndexFunc(index.Tables, func(t *index.Table) bool { return t.Name == name })]
}

func day(number, first, last int64) index.Changes {
	return index.Changes{table("days"): {Put: []index.Row{{"t", number, first, last}}}}
}

// contents are a space's checkpoint and its days.
func contents(t *testing.T, store index.Store, space projections.Space) (all string) {
	OK(t, store.Read(t.Context(), space, func(checkpoint string, query index.Query) error {
		var number, first, last int
		all = checkpoint
		statement := index.SQL{Text: "SELECT day, first_ord, last_ord FROM {days} ORDER BY day"}
		return query(statement, []any{&number, &first, &last}, func() error {
			all += fmt.Sprintf(" %d:%d-%d", number, first, last)
			return nil
		})
	}))
	return all
}

func TestRowsAndTheirCheckpointMoveTogether(t *testing.T) {
	for name, open := range map[string]func(*testing.T) (*sqlindex.Store, error){
		"memory": func(t *testing.T) (*sqlindex.Store, error) { return sqlindex.OpenMemory(t.Context()) },
		"sqlite": func(t *testing.T) (*sqlindex.Store, error) {
			return sqlindex.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "a ?#% 夹"), Quiet)
		},
		"postgres": func(t *testing.T) (*sqlindex.Store, error) {
			return sqlindex.OpenPostgres(t.Context(), testservers.Postgres(t).NewDatabase(t))
		},
	} {
		t.Run(name, func(t *testing.T) {
			store, ctx := Must(open(t)), t.Context()
			defer store.Close()
			moved := func(err error) { Equal(t, errors.Is(err, projections.ErrCheckpointMoved), true) }
			Equal(t, contents(t, store, "live"), "")

			var winners atomic.Int32
			InParallel(t, 4, func(int) error {
				err := store.Commit(ctx, "live", "", "a", day(1, 5, 6))
				if errors.Is(err, projections.ErrCheckpointMoved) {
					return nil
				}
				winners.Add(1)
				return err
			})
			Equal(t, winners.Load(), 1)
			OK(t, store.Commit(ctx, "live", "a", "b", day(1, 7, 9)))
			moved(store.Commit(ctx, "live", "a", "c", day(2, 1, 1)))
			broken := day(3, 1, 1)
			broken[table("departments")] = &index.Change{Put: []index.Row{{struct{}{}, ""}}}
			Equal(t, store.Commit(ctx, "live", "b", "c", broken) != nil, true)
			Equal(t, contents(t, store, "live"), "b 1:5-9")

			gone, cancel := context.WithCancel(ctx)
			cancel()
			_ = store.Read(gone, "live", func(string, index.Query) error { return nil })
			OK(t, store.Commit(ctx, "next", "", "x", day(4, 1, 2)))
			moved(store.Replace(ctx, "live", "next", "y"))
			Equal(t, contents(t, store, "live"), "b 1:5-9")
			OK(t, store.Replace(ctx, "live", "next", "x"))
			Equal(t, []string{contents(t, store, "live"), contents(t, store, "next")}, []string{"x 4:1-2", ""})
			OK(t, store.Clear(ctx, "live"))
			Equal(t, contents(t, store, "live"), "")
		})
	}
}

func TestAFileThatIsNoDatabaseIsMadeAnew(t *testing.T) {
	dir := t.TempDir()
	OK(t, os.WriteFile(filepath.Join(dir, "index.db"), bytes.Repeat([]byte("rubbish "), 1000), 0o600))
	store := Must(sqlindex.OpenSQLite(t.Context(), dir, Quiet))
	defer store.Close()
	OK(t, store.Commit(t.Context(), "live", "", "a", day(1, 1, 1)))
	Equal(t, contents(t, store, "live"), "a 1:1-1")
}
