package wire

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"sync"

	"github.com/flowledger/flowledger/api"
)

// The types of an export.
const (
	CSV  = "text/csv; charset=utf-8"
	XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
)

// SetExportHeaders makes an answer the download of an export.
func SetExportHeaders(header http.Header, query api.ExportQuery) {
	media, ending := CSV, ".csv"
	if query.Format == api.ExportXLSX {
		media, ending = XLSX, ".xlsx"
	}
	header.Set("Content-Type", media)
	header.Set("Content-Disposition",
		mime.FormatMediaType("attachment", map[string]string{"filename": cmp.Or(query.DefinitionID, "instances") + ending}))
}

// OnFirstWrite calls begin before anything is written, so that a refusal which comes earlier gets its own headers.
func OnFirstWrite(to io.Writer, begin func()) io.Writer { return beginning{to, sync.OnceFunc(begin)} }

type beginning struct {
	to    io.Writer
	begin func()
}

func (b beginning) Write(p []byte) (int, error) {
	b.begin()
	return b.to.Write(p)
}
