package console

import (
	"cmp"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/transfer"
)

// uploadSuffix names the file input of a field, whose own name has the ids of what is attached.
const uploadSuffix = ".upload"

// fileLink is a file on a page.
type fileLink struct {
	ID, Name, Size, Address string
	IsImage                 bool
	// Control is the name of the one that it is attached in, if it is in a form.
	Control string
}

var imageName = regexp.MustCompile(`(?i)\.(png|jpe?g|gif|webp)$`)

// linkTo is a file of a request, or without one an upload of the visitor's.
func linkTo(requestID string, file api.Attachment) fileLink {
	link := fileLink{
		ID: file.ID, Name: file.Name, Size: fileSize(file.Size), Address: path("files", file.ID),
		IsImage: imageName.MatchString(file.Name),
	}
	if requestID != "" {
		link.Address = path("requests", requestID) + link.Address
	}
	return link
}

func fileSize(bytes int64) string {
	size, unit := max(float64(bytes)/(1<<10), 0.1), " KB"
	if bytes >= 1<<20 {
		size, unit = size/(1<<10), " MB"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", size), ".0") + unit
}

// attachmentOf reads a file as a variable holds it.
func attachmentOf(value any) (file api.Attachment, isFile bool) {
	held := cellsOf(value)
	size, _ := held["size"].(int)
	file.Name, _ = held["name"].(string)
	file.ID, isFile = held["id"].(string)
	file.Size = int64(size)
	return file, isFile
}

// readFiles gives the files that a control holds, as the engine takes them, and notes them for the page. Standing is
// what the request holds there already.
func (v *visit) readFiles(f *formField, requestID string, standing any) (files []any) {
	f.MaxBytes, f.TooLarge = v.session.MaxFileBytes(), v.tooLarge()
	v.uploadPosted(f)
	held := map[string]any{}
	for _, member := range membersOf(standing) {
		if file, isFile := attachmentOf(member); isFile {
			held[file.ID] = member
		}
	}
	for _, id := range v.form[f.Name] {
		if file, isHeld := attachmentOf(held[id]); isHeld {
			files, f.Files = append(files, held[id]), append(f.Files, linkTo(requestID, file).in(f.Name))
			continue
		}
		// If this fails, so will the sending, and say why.
		file, _ := v.session.OwnUpload(v.ctx, id)
		file.ID, file.Name = id, cmp.Or(file.Name, id)
		files, f.Files = append(files, id), append(f.Files, linkTo("", file).in(f.Name))
	}
	return files
}

func (l fileLink) in(control string) fileLink { l.Control = control; return l }

// uploadPosted stores the files that came with the form itself, as they do from a browser without script.
func (v *visit) uploadPosted(f *formField) {
	if v.request.MultipartForm == nil {
		return
	}
	posted := v.request.MultipartForm.File
	for _, header := range posted[f.Name+uploadSuffix] {
		file, err := v.uploadPart(header)
		switch {
		case err != nil:
			v.faults[f.Name] = v.uploadFault(err)
		case f.Multiple:
			v.form.Add(f.Name, file.ID)
		default:
			v.form.Set(f.Name, file.ID)
		}
	}
	delete(posted, f.Name+uploadSuffix)
}

func (v *visit) uploadPart(header *multipart.FileHeader) (api.Attachment, error) {
	content, err := header.Open()
	if err != nil {
		return api.Attachment{}, err
	}
	defer content.Close()
	return v.session.UploadFile(v.ctx, api.Upload{Name: header.Filename, Content: content, Size: header.Size})
}

func (v *visit) tooLarge() string {
	return v.t("A file may be %s at most.", fileSize(v.session.MaxFileBytes()))
}

func (v *visit) uploadFault(err error) string {
	refusal := v.refuse(err)
	switch refusal.Code {
	case api.TooLarge:
		return v.tooLarge()
	case api.Unauthenticated:
		return v.t("Your sign-in has expired. Sign in again in another tab, then try again here.")
	case api.WrongState:
		return v.t("This server has no place for files. Ask an admin to start it with --files.")
	case api.InvalidRequest:
		return v.t("The file's name cannot be used. Rename it, then try again.")
	}
	return v.alert.Headline
}

type uploadedPart struct {
	frame
	fileLink
}

// upload takes one file from a page's script, as the body. It answers with the file as a form shows it, or with the
// cause as text.
func (v *visit) upload() error {
	file, err := v.receive()
	if err != nil {
		fault := v.uploadFault(err)
		http.Error(v.writer, fault, v.status)
		return nil
	}
	v.rememberPosition()
	return v.send("attached", uploadedPart{fileLink: linkTo("", file).in(v.request.URL.Query().Get("control"))})
}

func (v *visit) receive() (api.Attachment, error) {
	if err := v.admit(); err != nil {
		return api.Attachment{}, err
	}
	const patience = 30 * time.Second
	return v.session.UploadFile(v.ctx, api.Upload{
		Name: v.request.URL.Query().Get("name"), Size: v.request.ContentLength,
		Content: transfer.Body(v.writer, v.request, patience),
	})
}

func (v *visit) downloadOwnUpload() error {
	file, err := v.session.OpenOwnUpload(v.ctx, v.id())
	if err != nil {
		return err
	}
	return v.sendDownload(file)
}

func (v *visit) downloadFile() error {
	file, err := v.session.OpenFile(v.ctx, v.id(), v.request.PathValue("fileId"))
	if err != nil {
		return err
	}
	return v.sendDownload(file)
}

func (v *visit) sendDownload(file api.Download) error {
	defer file.Content.Close()
	err := transfer.Send(v.writer, file)
	if err != nil && v.writer.Header().Get("Content-Disposition") != "" {
		if errors.Is(err, api.Unavailable) || errors.Is(err, api.Internal) {
			v.Logger.Error("a download broke off", "path", v.request.URL.Path, "error", err)
		}
		panic(http.ErrAbortHandler) // The browser must not take a part for the whole.
	}
	return err
}
