package client_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/client"
	"github.com/flowledger/flowledger/internal/core/blobs"
	"github.com/flowledger/flowledger/internal/engine"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
)

func files(t *testing.T, s *site) {
	ctx := t.Context()
	s.deploy(t, "filed", review)
	run := must(s.root.StartInstance(ctx, api.StartInstance{DefinitionID: "filed"}))(t)
	file := must(s.root.UploadFile(ctx, api.Upload{Name: "a.txt", Content: strings.NewReader("receipt")}))(t)
	must(s.root.AddComment(ctx, run.ID, api.NewComment{Files: []string{file.ID}}))(t)
	for _, download := range []api.Download{
		must(s.root.OpenFile(ctx, run.ID, file.ID))(t), must(s.root.OpenStoredFile(ctx, file.ID))(t),
	} {
		same(t, string(must(io.ReadAll(download.Content))(t)), "receipt")
		OK(t, download.Content.Close())
	}
}

func TestFilesTravelWholeUnderTheirOwnNamesOrNotAtAll(t *testing.T) {
	ctx, folder := t.Context(), t.TempDir()
	n := Open(t, engine.Config{Files: folder, MaxFileBytes: 1 << 20, AdminToken: RootToken})
	server := httptest.NewServer(n.Handler())
	defer server.Close()
	c := Must(client.New(client.Config{Server: server.URL, Token: RootToken}))
	page := "<html><script>1</script>" + strings.Repeat("x", 100_000)

	var file api.Attachment
	for _, name := range []string{"a.html", "发票 1.html", `"q"; a=b\c%41.svg`, "../../x", "فاتورة🧾.pdf"} {
		file = Must(c.UploadFile(ctx, api.Upload{Name: name, Content: strings.NewReader(page)}))
		download := Must(c.OpenStoredFile(ctx, file.ID))
		Equal(t, download.Attachment, api.Attachment{ID: file.ID, Name: name, Size: int64(len(page)), SHA256: file.SHA256})
		Equal(t, string(Must(io.ReadAll(download.Content))) == page, true)
		OK(t, download.Content.Close())
	}

	request, answer := httptest.NewRequest(http.MethodGet, "/v1/admin/files/"+file.ID, nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+RootToken)
	n.Handler().ServeHTTP(answer, request)
	for header, want := range map[string]string{
		"Content-Type": "application/octet-stream", "Content-Disposition": "attachment;",
		"Content-Security-Policy": "sandbox", "X-Content-Type-Options": "nosniff",
	} {
		Contains(t, answer.Header().Get(header), want)
	}

	for _, size := range []int64{0, 2 << 20} {
		large := api.Upload{Name: "large", Content: bytes.NewReader(make([]byte, 2<<20)), Size: size}
		Contains(t, RefusalOf(t, Failure(c.UploadFile(ctx, large)), api.TooLarge).Detail, "1 MiB")
	}

	stored := filepath.Join(folder, string(blobs.KeyOf("default", file.ID)))
	OK(t, os.WriteFile(stored, []byte(strings.ToUpper(page)), 0o600))
	changed := Must(c.OpenStoredFile(ctx, file.ID))
	defer changed.Content.Close()
	Refused(t, Failure(io.ReadAll(changed.Content)), api.Unavailable)
	Contains(t, Must(c.Verify(ctx, nil)).Fault, "have been changed")
	OK(t, os.Remove(stored))
	Refused(t, Failure(c.OpenStoredFile(ctx, file.ID)), api.Internal)
	Contains(t, Must(c.Verify(ctx, nil)).Fault, "it is missing")
	Contains(t, n.Metrics(), "flowledger_file_store_failures_total 2")
}
