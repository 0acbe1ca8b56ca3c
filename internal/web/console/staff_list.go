package console

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
)

type staffListPage struct {
	frame
	// Report is that of a preview, or of an import that is done.
	Report *api.StaffReport
	Faults []api.FieldError
	// Packed is the previewed file, which the page sends back, so that no node has to keep it.
	Packed  string
	Columns map[string]phrase
	// Stranded is whether, after an import, some items wait only for disabled people.
	Stranded bool
}

var staffColumns = map[string]phrase{
	directory.ColumnName:  phrase("Full name"),
	directory.ColumnEmail: phrase("Email"), directory.ColumnManager: phrase("Manager"),
	directory.ColumnDepartment: phrase("Department"),
	directory.ColumnGroups:     phrase("Groups"), directory.ColumnDisabled: phrase("Access"),
}

func (v *visit) staffListPage() staffListPage {
	return staffListPage{
		frame: frame{template: "staff_list", Title: v.t("Import a staff list"), Section: "/users"}, Columns: staffColumns,
	}
}

// More counts the changes that the preview does not list.
func (p staffListPage) More() int {
	return p.Report.Created + p.Report.Updated - len(p.Report.Preview.Rows)
}

func (v *visit) showStaffList() error {
	p := v.staffListPage()
	if v.form.Has("created") {
		// The counts are only shown, so one that is no number may as well be none.
		count := func(name string) int { n, _ := v.number(name); return n }
		p.Report = &api.StaffReport{Created: count("created"), Updated: count("updated"), Unchanged: count("unchanged")}
		// The import is done, so a list that cannot be read is no reason to fail.
		stranded, _ := v.session.WorkItems(v.ctx, api.WorkItemQuery{Paging: api.Paging{Limit: 1}, Stranded: true})
		p.Stranded = len(stranded.Items) > 0
	}
	return v.show(p)
}

func (v *visit) previewStaffList() error {
	upload, _, err := v.request.FormFile("file")
	if err != nil {
		v.faults["file"] = v.t("Choose a file.")
		return v.refuseStaffList(errFaults)
	}
	defer upload.Close()
	file, err := io.ReadAll(upload)
	if err != nil {
		return err
	}
	report, err := v.session.ImportStaff(v.ctx, api.StaffList{File: file, DryRun: true})
	if err != nil {
		return v.refuseStaffList(err)
	}
	p := v.staffListPage()
	p.Report, p.Packed = &report, pack(file)
	return v.show(p)
}

// importStaffList answers the page's script with a line for each step, and last with the address of the result.
func (v *visit) importStaffList() error {
	file, err := unpack(v.form.Get("packed"))
	if err != nil {
		return v.refuseStaffList(err)
	}
	list, streaming := api.StaffList{File: file}, false
	tell := func(line string) {
		v.writer.Header().Set("Content-Type", "text/plain; charset=utf-8")
		v.writer.Header().Set("X-Accel-Buffering", "no")
		streaming = true
		// The import goes on without a visitor who has gone.
		_, _ = fmt.Fprintln(v.writer, line)
		_ = http.NewResponseController(v.writer).Flush()
	}
	wantsLines := v.request.Header.Get("Accept") == "text/plain"
	if wantsLines {
		list.Progress = func(done, total int) { tell(fmt.Sprintf("%d / %d", done, total)) }
	}
	report, err := v.session.ImportStaff(v.ctx, list)
	result := fmt.Sprintf("/staff-list?created=%d&updated=%d&unchanged=%d", report.Created, report.Updated,
		report.Unchanged)
	switch {
	case err != nil && streaming:
		// Without an address, the script sends the form again the plain way, which goes on or shows the cause.
		v.Logger.Warn("a staff list was imported only in part", "error", err)
	case err != nil:
		return v.refuseStaffList(err)
	case wantsLines:
		tell(result)
	default:
		return v.redirect(result, "")
	}
	return nil
}

func (v *visit) refuseStaffList(cause error) error {
	p := v.staffListPage()
	p.Faults = v.refuse(cause).Errors
	if len(p.Faults) > 0 {
		v.alert = &alert{Headline: v.t("Nothing was imported. Correct these rows, then choose the file again.")}
	}
	return v.show(p)
}

func pack(file []byte) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(file) // A buffer takes everything.
	_ = writer.Close()
	return base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func unpack(packed string) ([]byte, error) {
	errDamaged := api.Malformed.Errorf("the form does not hold the file; choose it again")
	reader, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	if err != nil {
		return nil, errDamaged
	}
	file, err := io.ReadAll(io.LimitReader(reader, maxFormBytes+1))
	if err != nil || len(file) > maxFormBytes {
		return nil, errDamaged
	}
	return file, nil
}
