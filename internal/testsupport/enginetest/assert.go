package enginetest

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sync/errgroup"

	"github.com/flowledger/flowledger/api"
)

// Must gives the result of a call that has no reason to fail. It panics, so that it can wrap the call as it stands.
func Must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// OK ends the test at an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal ends the test at a difference. Empty and nil are alike.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if reflect.DeepEqual(got, want) {
		return // Diff is slow on large values.
	}
	if difference := cmp.Diff(want, got, cmpopts.EquateEmpty()); difference != "" {
		t.Fatalf("(-want +got):\n%s", difference)
	}
}

// Refused ends the test unless an error has a code.
func Refused(t testing.TB, err error, want api.Code) {
	t.Helper()
	_ = RefusalOf(t, err, want)
}

// RefusalOf is Refused, and gives the refusal.
func RefusalOf(t testing.TB, err error, want api.Code) *api.Error {
	t.Helper()
	refusal, _ := errors.AsType[*api.Error](err)
	if refusal == nil || refusal.Code != want {
		t.Fatalf("got %s (%v), want %s", api.CodeOf(err), err, want)
	}
	return refusal
}

// Failure is the error of a call whose result is of no interest.
func Failure[T any](_ T, err error) error { return err }

// InParallel calls do with each number below count, from 64 goroutines.
func InParallel(t testing.TB, count int, do func(i int) error) {
	t.Helper()
	var group errgroup.Group
	for first := range min(64, count) {
		group.Go(func() (err error) {
			for i := first; i < count && err == nil; i += 64 {
				err = do(i)
			}
			return err
		})
	}
	OK(t, group.Wait())
}

// Pluck gives one part of each member of a list.
func Pluck[T, V any](list []T, of func(T) V) (values []V) {
	for _, member := range list {
		values = append(values, of(member))
	}
	return values
}

// IDOf is for Pluck.
func IDOf(i api.Instance) string { return i.ID }

// Contains ends the test unless a text holds another.
func Contains(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q is not in:\n%s", part, text)
	}
}
