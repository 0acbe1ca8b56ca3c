package files_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/stores"
	"github.com/flowledger/flowledger/internal/stores/files"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/testsupport/testservers"
)

func read(t *testing.T, store blobs.Store, key blobs.Key) string {
	t.Helper()
	content, err := store.Open(t.Context(), key)
	if errors.Is(err, fs.ErrNotExist) {
		return "(nothing)"
	}
	OK(t, err)
	defer content.Close()
	return string(Must(io.ReadAll(content)))
}

// holdsTheContract is what every store must pass.
func holdsTheContract(t *testing.T, store blobs.Store) {
	ctx := t.Context()
	put := func(key blobs.Key, content string) error { return store.Put(ctx, key, strings.NewReader(content)) }
	t.Run("what is put is read back, whatever its size", func(t *testing.T) {
		for _, content := range []string{"", "a", strings.Repeat("\x00\xff发", 100_000), "shorter again"} {
			OK(t, put("t/ab/ab", content))
			Equal(t, read(t, store, "t/ab/ab") == content, true)
		}
	})
	t.Run("tenants are apart, whatever their names", func(t *testing.T) {
		tenants := []string{"a", "A", "..", "a b?#%", "研发", strings.Repeat("长", 128)}
		for _, tenant := range tenants {
			OK(t, put(blobs.KeyOf(tenant, "id"), tenant))
		}
		for _, tenant := range tenants {
			Equal(t, read(t, store, blobs.KeyOf(tenant, "id")), tenant)
		}
	})
	t.Run("a put that breaks off leaves nothing, and gives the content's error", func(t *testing.T) {
		broken := errors.New("broken")
		err := store.Put(ctx, "t/cd/cd", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(broken)))
		Equal(t, errors.Is(err, broken), true)
		Equal(t, read(t, store, "t/cd/cd"), "(nothing)")
	})
	t.Run("a put ends with its context", func(t *testing.T) {
		ended, end := context.WithCancel(ctx)
		end()
		Equal(t, errors.Is(store.Put(ended, "t/cd/cd", strings.NewReader("a")), context.Canceled), true)
		Equal(t, read(t, store, "t/cd/cd"), "(nothing)")
	})
	t.Run("deleting is harmless to repeat, and touches no other key", func(t *testing.T) {
		OK(t, errors.Join(put("t/ef/1ef", "one"), put("t/ef/2ef", "two")))
		OK(t, errors.Join(store.Delete(ctx, "t/ef/1ef"), store.Delete(ctx, "t/ef/1ef"), store.Delete(ctx, "u/no/no")))
		Equal(t, []string{read(t, store, "t/ef/1ef"), read(t, store, "t/ef/2ef")}, []string{"(nothing)", "two"})
	})
	t.Run("many put at once", func(t *testing.T) {
		InParallel(t, 16, func(i int) error { return put(blobs.KeyOf("many", fmt.Sprint(i, "00")), fmt.Sprint(i)) })
		for i := range 16 {
			Equal(t, read(t, store, blobs.KeyOf("many", fmt.Sprint(i, "00"))), fmt.Sprint(i))
		}
	})
}

func TestAFolderHoldsTheContract(t *testing.T) {
	holdsTheContract(t, Must(stores.OpenFiles(t.Context(), "", "", t.TempDir())))
}

func TestMemoryHoldsTheContract(t *testing.T) {
	holdsTheContract(t, Must(stores.OpenFiles(t.Context(), "", stores.Memory, "")))
}

func TestS3HoldsTheContract(t *testing.T) {
	server, data := testservers.S3(t), t.TempDir()
	open := func(old, replacement string) (blobs.Store, error) {
		return stores.OpenFiles(t.Context(), strings.Replace(server.URL, old, replacement, 1), "", data)
	}
	store := Must(open("bucket", "bucket/a/prefix/"))
	holdsTheContract(t, store)
	Equal(t, string(Must(os.ReadFile(filepath.Join(server.Folder, "a/prefix/t/ef/2ef")))), "two")
	Equal(t, len(Must(os.ReadDir(filepath.Join(data, "spool")))), 0)

	Equal(t, read(t, Must(open("", "")), "a/prefix/t/ef/2ef"), "two")
	Contains(t, Failure(open("se%2Fcret", "wrong")).Error(), "SignatureDoesNotMatch")
	Contains(t, Failure(open("bucket", "other")).Error(), "NoSuchBucket")

	server.Kill()
	_, err := store.Open(t.Context(), "t/ef/2ef")
	Equal(t, err != nil && !errors.Is(err, fs.ErrNotExist), true)
	server.Start()
	Equal(t, read(t, store, "t/ef/2ef"), "two")
}

func TestAWrongPlaceIsRefusedWithoutItsSecret(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	const nowhere = "endpoint=http://127.0.0.1:1"
	for place, want := range map[string]string{
		"ftp://k:hush@host":                       "begins with s3://",
		"s3://bucket?" + nowhere:                  "AWS_ACCESS_KEY_ID",
		"s3://k:hu/sh@bucket?" + nowhere:          "percent-encode",
		"s3://k:hush@host:9000/bucket?" + nowhere: "?endpoint=",
		"s3://k:hush@bucket/../other?" + nowhere:  "s3://BUCKET/PREFIX",
		"s3://k:hush@bucket?regoin=x&" + nowhere:  "takes region and endpoint",
		"s3://k:hush@bucket?endpoint=127.0.0.1:1": "write the endpoint as",
	} {
		said := Failure(stores.OpenFiles(t.Context(), place, "", "")).Error()
		Contains(t, said, want)
		Equal(t, strings.Contains(said, "k:hu"), false)
	}
}

func TestWhatAFolderHasAnsweredSurvivesAPowerCut(t *testing.T) {
	disk := vfs.NewCrashableMem()
	afterACut := func() string {
		return read(t, files.NewFolder(disk.CrashClone(vfs.CrashCloneCfg{}), "/files"), "t/ab/ab")
	}
	folder := files.NewFolder(disk, "/files")
	OK(t, folder.Put(t.Context(), "t/ab/ab", strings.NewReader("kept")))
	Equal(t, afterACut(), "kept")
	OK(t, folder.Delete(t.Context(), "t/ab/ab"))
	Equal(t, afterACut(), "(nothing)")
}
