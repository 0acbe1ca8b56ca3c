package console

import (
	"strings"

	"github.com/flowledger/flowledger/api"
)

// The names of the controls of a new comment. That of a decision is "comment".
const remarkText, remarkFiles = "remark", "remark.files"

// discussion is a request's comments, and the form for one more.
type discussion struct {
	RequestID string
	Comments  []remark
	// Files is nil if the visitor may not comment.
	Files *formField
}

type remark struct {
	api.Comment
	Links []fileLink
}

func (v *visit) readDiscussion(r request) (discussion, error) {
	comments, err := readAll(func(paging api.Paging) (api.Page[api.Comment], error) {
		return v.session.Comments(v.ctx, r.ID, paging)
	})
	if err != nil {
		return discussion{}, err
	}
	d := discussion{RequestID: r.ID}
	for _, comment := range comments.Items {
		shown := remark{Comment: comment}
		for _, file := range comment.Files {
			shown.Links = append(shown.Links, linkTo(r.ID, file))
		}
		d.Comments = append(d.Comments, shown)
	}
	if v.session.MayComment(v.ctx, r.ID) == nil {
		d.Files = v.filesOfRemark()
	}
	return d, nil
}

func (v *visit) filesOfRemark() *formField {
	f := &formField{control: newControl("files", remarkFiles, v.t("Files")), Multiple: true, TakesPhotos: true}
	v.readFiles(f, "", nil)
	return f
}

func (v *visit) addComment() error {
	ctx := v.idempotent()
	v.filesOfRemark()
	comment := api.NewComment{Text: v.text(remarkText), Files: v.form[remarkFiles]}
	if comment.Text == "" && len(comment.Files) == 0 {
		v.faults[remarkText] = v.t("Write something, or attach a file.")
	}
	err := v.checkFaults()
	if err == nil {
		_, err = v.session.AddComment(ctx, v.id(), comment)
	}
	if err == nil {
		return v.redirect(path("requests", v.id())+"#comments", "")
	}
	refusal := v.refuse(err)
	if len(v.faults) == 0 {
		v.faults[remarkText] = strings.TrimSpace(v.alert.Headline + " " + v.retell(refusal.Detail))
	}
	v.alert = nil
	return v.showRequest()
}
