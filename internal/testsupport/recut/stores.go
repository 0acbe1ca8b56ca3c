package recut

import (
	"context"
	"fmt"
	"slices"

	"github.com/flowledger/flowledger/projections"
	"github.com/flowledger/flowledger/projections/index"
	"github.com/flowledger/flowledger/projections/journal"
)

// notedViews keeps a copy of what is written, since views cannot list their documents.
type notedViews struct {
	projections.Views
	stored contents
}

func (v notedViews) Commit(
	ctx context.Context, space projections.Space, expected, next string, changes projections.Changes,
) error {
	if space == journal.Projection.Space() { // It is a list of the batches themselves.
		return v.Views.Commit(ctx, space, expected, next, changes)
	}
	document, entry := string(space)+" document ", string(space)+" entry "
	for _, put := range changes.Put {
		v.stored[document+put.Key] = string(put.Value)
	}
	for _, key := range changes.Delete {
		delete(v.stored, document+key)
	}
	for _, added := range changes.Add {
		v.stored[entry+added] = "there"
	}
	for _, removed := range changes.Remove {
		delete(v.stored, entry+removed)
	}
	return v.Views.Commit(ctx, space, expected, next, changes)
}

// strictIndex refuses a key that is put twice, as PostgreSQL does and SQLite does not.
type strictIndex struct{ index.Store }

func (s strictIndex) Commit(
	ctx context.Context, space projections.Space, expected, next string, changes index.Changes,
) error {
	for table, change := range changes {
		seen := map[string]bool{}
		for _, row := range slices.Concat(change.Put, change.Add) {
			key := keyOf(table, row)
			if seen[key] {
				return fmt.Errorf("%q is written twice", key)
			}
			seen[key] = true
		}
	}
	return s.Store.Commit(ctx, space, expected, next, changes)
}

func keyOf(table *index.Table, row index.Row) string {
	return table.Name + " " + textOf(row[:table.KeyColumns])
}

func textOf(row index.Row) string {
	texts := make([]string, len(row))
	for i, value := range row {
		texts[i] = fmt.Sprint(value)
		if bytes, isBytes := value.([]byte); isBytes {
			texts[i] = string(bytes)
		}
	}
	return fmt.Sprint(texts)
}

func (c contents) addIndex(ctx context.Context, store index.Store) error {
	return store.Read(ctx, index.Projection.Space(), func(_ string, query index.Query) error {
		for _, table := range index.Tables {
			row, into := make(index.Row, len(table.Columns)), make([]any, len(table.Columns))
			for i := range row {
				into[i] = &row[i]
			}
			err := query(index.SQL{Text: "SELECT * FROM {" + table.Name + "}"}, into, func() error {
				c.addRow(table, row)
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// addRow leaves out what may differ. Days are only bounds, which an instance that is deleted at once never widens.
// A link that only lets someone read is spared if its batch gives them another.
func (c contents) addRow(table *index.Table, row index.Row) {
	switch table.Name {
	case "days":
		return
	case "links":
		c["reader "+textOf(row[:2])] = "there"
		if kind := row[3]; kind == int64(0) {
			return
		}
	}
	c[keyOf(table, row)] = textOf(row)
}
