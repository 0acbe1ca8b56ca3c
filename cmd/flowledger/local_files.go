package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

// readFile reads a file, or for "-" standard input, that a server would take in one request.
func (c *cli) readFile(path string) ([]byte, error) {
	source := c.in
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	content, err := io.ReadAll(io.LimitReader(source, wire.MaxRequestBytes+1))
	if len(content) > wire.MaxRequestBytes {
		return nil, api.TooLarge.Errorf("%s is larger than the limit of %d MiB; split it", path, wire.MaxRequestBytes>>20)
	}
	return content, err
}

// replaceFile writes a file that only its owner can read. Until all of it is
// on disk, whatever had that name stays as it was.
func replaceFile(path string, write func(io.Writer) error) (err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if existing, err := os.Stat(path); err == nil && !existing.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; give the name of a file", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, failed.Err)
	} else if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			file.Close()
			os.Remove(file.Name())
		}
	}()
	if err := write(file); err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	// The new name lasts through a power cut once the folder is synced, where a system can do that.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
	return nil
}

func writeLine(path, line string) error {
	return replaceFile(path, func(file io.Writer) error {
		_, err := fmt.Fprintln(file, line)
		return err
	})
}

const whichFormat = "read it as this `FORMAT`: json, yaml, bpmn or elsa (default by its content)"

// readDefinition refuses an empty file, which a server would take for a blank model.
func (c *cli) readDefinition(path string) ([]byte, error) {
	source, err := c.readFile(path)
	if err == nil && len(bytes.Trim(source, "\ufeff \t\r\n")) == 0 {
		return nil, api.Malformed.Errorf("%s is empty; fill it in, or remove it", path)
	}
	return source, err
}

// printFile writes a file byte for byte, except to a terminal, which it must not drive.
func (c *cli) printFile(content []byte) error {
	out := c.out
	if _, ok := terminalOf(out); ok {
		out = screen{out}
	}
	_, err := out.Write(content)
	return err
}

// screen passes lines and tabs on to a terminal, and drops the other control characters.
type screen struct{ terminal io.Writer }

func (s screen) Write(p []byte) (int, error) {
	kept := make([]byte, 0, len(p))
	for rest := p; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if r == '\n' || r == '\t' || !unicode.IsControl(r) {
			kept = append(kept, rest[:size]...)
		}
		rest = rest[size:]
	}
	_, err := s.terminal.Write(kept)
	return len(p), err
}

// terminalOf gives the descriptor of a stream that is a terminal.
func terminalOf[S any](stream S) (descriptor int, ok bool) {
	file, ok := any(stream).(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0, false
	}
	return int(file.Fd()), true
}
