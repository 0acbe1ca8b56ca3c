package activiti

import (
	"encoding/binary"
	"errors"
	"os"
	"reflect"

	"github.com/cockroachdb/pebble/v2"
)

// spool holds the rows that were read, sorted by instance, in a temporary folder that only its owner can read.
// A key is a group, a zero, a table's mark and a serial number.
type spool struct {
	folder string
	db     *pebble.DB
	batch  *pebble.Batch
	count  uint64
}

// rootsGroup lists the instances that no other has called. No id begins like it.
const rootsGroup = "\x01roots"

// silent keeps the store's notes on its own upkeep off the terminal.
type silent struct{ pebble.Logger }

func (silent) Infof(string, ...any) {}

func openSpool() (*spool, error) {
	folder, err := os.MkdirTemp("", "flowledger-takeover-")
	if err != nil {
		return nil, err
	}
	db, err := pebble.Open(folder,
		&pebble.Options{DisableWAL: true, MemTableSize: 16 << 20, Logger: silent{pebble.DefaultLogger}})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	return &spool{folder: folder, db: db, batch: db.NewBatch()}, nil
}

func (s *spool) close() error {
	return errors.Join(s.batch.Close(), s.db.Close(), os.RemoveAll(s.folder))
}

// put adds a row to a group. Within one table's, rows sort by order, and then as they came.
func put[Row any](s *spool, group string, t table, order string, row Row) error {
	s.count++
	key := binary.BigEndian.AppendUint64([]byte(group+"\x00"+string(t.mark)+order), s.count)
	var data []byte
	for _, field := range reflect.ValueOf(row).Fields() {
		data = append(binary.AppendUvarint(data, uint64(field.Len())), field.String()...)
	}
	if err := s.batch.Set(key, data, nil); err != nil || s.batch.Len() < 1<<20 {
		return err
	}
	return s.flush()
}

func (s *spool) flush() error {
	err := s.batch.Commit(pebble.NoSync)
	s.batch.Reset()
	return err
}

// each visits a group's rows, table by table. The data is good only during the visit.
func (s *spool) each(group string, visit func(mark byte, data []byte) error) error {
	rows, err := s.db.NewIter(&pebble.IterOptions{LowerBound: []byte(group + "\x00"), UpperBound: []byte(group + "\x01")})
	if err != nil {
		return err
	}
	for more := rows.First(); more && err == nil; more = rows.Next() {
		err = visit(rows.Key()[len(group)+1], rows.Value())
	}
	return errors.Join(err, rows.Close())
}

func decode[Row any](data []byte) (row Row) {
	for _, field := range reflect.ValueOf(&row).Elem().Fields() {
		length, size := binary.Uvarint(data)
		field.SetString(string(data[size:][:length]))
		data = data[size:][length:]
	}
	return row
}
