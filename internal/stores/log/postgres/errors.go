package postgres

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// named says which store an error is from.
func named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the PostgreSQL server: %w", concise(err))
}

// reworded is an error with a text of its own.
type reworded struct {
	text  string
	cause error
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

// concise puts a failure to connect on one line. The driver gives a line for
// each attempt, and by default the first is with TLS, which hides the real cause.
func concise(err error) error {
	failed, ok := errors.AsType[*pgconn.ConnectError](err)
	if !ok {
		return err
	}
	attempts := slices.Compact(strings.Split(failed.Unwrap().Error(), "\n"))
	if _, answered := errors.AsType[*pgconn.PgError](err); answered {
		attempts = slices.DeleteFunc(attempts,
			func(attempt string) bool { return strings.Contains(attempt, "server refused TLS") })
	}
	return reworded{strings.Join(attempts, "; "), err}
}

// cures are for what an operator meets at the first start, by SQLSTATE.
var cures = map[string]string{
	"3D000": "create the database first; Flowledger makes only its tables",
	"3F000": "create the schema that search_path names, and let the role use it",
	"42501": "let the role own the database, or grant it CREATE on the schema and the use of the flowledger_ tables",
}

func withCure(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && cures[refusal.Code] != "" {
		return fmt.Errorf("%w; %s", err, cures[refusal.Code])
	}
	return err
}
