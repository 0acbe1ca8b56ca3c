package sqlindex

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math/big"
	"os"
	"sync"
)

// With secure_delete, SQLite zeroes a row that it deletes. But when it moves rows between pages it leaves copies in
// the free middle of a page, about one for every thousand rows. Only VACUUM removes those, by writing the whole file
// anew. So a scrub zeroes that space itself, in the pages written since the last. sqlite.org/fileformat.html has the
// layouts used here.
const (
	pageBytes                        = 4096
	walHeaderBytes, frameHeaderBytes = 32, 24
	// lockPage holds nothing, and Windows refuses to read it.
	lockPage = 1 + 1<<30/pageBytes
	// mostPages keeps the first byte of a page's number, with which other pages begin, from passing for a tree page's
	// type.
	mostPages = 2 << 24
)

// scrubber knows the index's file.
type scrubber struct {
	// file stays open for as long as the database, since closing it would drop SQLite's locks on it.
	file *os.File

	// mu is held for each write.
	mu sync.Mutex
	// written has a bit for each page written since the last scrub. Unless knowsAll, any other may have been too.
	written  big.Int
	knowsAll bool
	// walSalt tells one round of the write-ahead log from the next, and walRead is how far this one has been read.
	walSalt [8]byte
	walRead int64
}

// Scrub implements [index.Store]. PostgreSQL's old rows are for its vacuum.
func (s *Store) Scrub(ctx context.Context) error {
	if s.scrubber == nil {
		return nil
	}
	return s.scrubber.scrub(ctx, s.writers)
}

// write runs a transaction, and notes the pages that it wrote.
func (s *scrubber) write(transaction func() error) error {
	if s == nil {
		return transaction()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	err := transaction()
	s.knowsAll = s.knowsAll && s.readWAL() == nil
	return err
}

func (s *scrubber) readWAL() error {
	wal, err := os.Open(s.file.Name() + "-wal")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer wal.Close()
	var header [walHeaderBytes]byte
	_, err = wal.ReadAt(header[:], 0)
	if salt := [8]byte(header[16:]); salt != s.walSalt {
		s.walSalt, s.walRead = salt, walHeaderBytes
	}
	for at := s.walRead; err == nil; at += frameHeaderBytes + pageBytes {
		frame := header[:frameHeaderBytes]
		_, err = wal.ReadAt(frame, at)
		if err != nil || [8]byte(frame[8:]) != s.walSalt {
			break
		}
		s.written.SetBit(&s.written, int(binary.BigEndian.Uint32(frame)), 1)
		// What follows the last commit may yet be written over.
		if commits := binary.BigEndian.Uint32(frame[4:]) != 0; commits {
			s.walRead = at + frameHeaderBytes + pageBytes
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *scrubber) scrub(ctx context.Context, writer *sql.DB) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var busy, frames, copied int
	if err := writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied); err != nil {
		return err
	}
	if busy != 0 {
		return errors.New("a long query keeps the index from emptying its write-ahead log")
	}
	// The writer's cache has the pages as they were, and would write them back so.
	if _, err := writer.ExecContext(ctx, "PRAGMA shrink_memory"); err != nil {
		return err
	}
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	pages, page := int(info.Size()/pageBytes), make([]byte, pageBytes)
	if pages >= mostPages {
		return errors.New("an index of 128 GiB or more cannot be scrubbed; keep it in PostgreSQL, with --index")
	}
	for number := 2; number <= pages; number++ {
		if number == lockPage || s.knowsAll && s.written.Bit(number) == 0 {
			continue
		}
		if err := cmp.Or(ctx.Err(), s.zeroFreeSpace(page, int64(number-1)*pageBytes)); err != nil {
			return err
		}
	}
	s.written, s.knowsAll = big.Int{}, true
	return s.file.Sync()
}

var zeros [pageBytes]byte

// zeroFreeSpace clears what lies between a tree page's pointers and its cells. No reader looks there.
func (s *scrubber) zeroFreeSpace(page []byte, at int64) error {
	if _, err := s.file.ReadAt(page, at); err != nil {
		return err
	}
	const interiorIndex, interiorTable, leafIndex, leafTable = 2, 5, 10, 13
	from, to := 2*int(binary.BigEndian.Uint16(page[3:])), int(binary.BigEndian.Uint16(page[5:]))
	switch page[0] {
	case interiorIndex, interiorTable:
		from += 12
	case leafIndex, leafTable:
		from += 8
	default:
		return nil
	}
	if from >= to || to > pageBytes || bytes.Equal(page[from:to], zeros[from:to]) {
		return nil
	}
	_, err := s.file.WriteAt(zeros[from:to], at+int64(from))
	return err
}
