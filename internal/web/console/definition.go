package console

import (
	"cmp"
	"fmt"
	"mime"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/story"
)

type definitionPage struct {
	frame
	Version   api.Version
	Versions  api.Page[api.Version]
	Diagram   drawing
	Consumers []caller
	// History is the latest of it, newest first.
	History     []story.Line
	IsPublished bool
	// Edits and Views are the visitor's rights on it.
	Edits, Views bool
	// DeletesVersion and DeletesAll are false for a designer where requests would go too.
	DeletesVersion, DeletesAll bool
}

func (v *visit) showDefinition() (err error) {
	id, p := v.id(), definitionPage{}
	p.Version, err = v.session.Definition(v.ctx, id, api.Selector(v.request.URL.Query().Get("version")))
	if err != nil {
		return err
	}
	versions, err := v.session.Versions(v.ctx, id, v.paging())
	if err != nil {
		return err
	}
	consumers, err := v.readCallers(v.session.AllConsumers, id)
	if err != nil {
		return err
	}
	published, err := v.publishedVersion(id)
	if err != nil {
		return err
	}
	history, err := readAll(func(paging api.Paging) (api.Page[api.Event], error) {
		return v.session.DefinitionHistory(v.ctx, id, paging)
	})
	if err != nil {
		return err
	}
	p.Edits, p.Views, err = v.session.DefinitionRights(v.ctx, id)
	if err != nil {
		return err
	}
	p.DeletesVersion = v.session.MayDeleteDefinition(v.ctx, id, p.Version.Version) == nil
	p.DeletesAll = v.session.MayDeleteDefinition(v.ctx, id, 0) == nil
	p.frame = frame{template: "definition", Title: titleOf(p.Version), Section: "/definitions"}
	p.Versions, p.Consumers, p.IsPublished = versions, consumers, published.IsPublished
	p.Diagram = v.draw(p.Version.Model, p.Version.Problems)
	for _, line := range slices.Backward(v.tell(history.Items)) {
		if !line.Minor && len(p.History) < 12 {
			p.History = append(p.History, line)
		}
	}
	return v.show(p)
}

func (v *visit) actOnDefinition() error {
	version, err := v.number("version")
	if err != nil {
		return err
	}
	var notice phrase
	switch action := v.form.Get("action"); action {
	case "retract":
		return v.retractOrAsk()
	case "revert":
		_, err = v.session.Revert(v.ctx, v.id(), version)
		notice = phrase("A copy of that version is now the latest draft.")
	case "suspend":
		_, err = v.session.SuspendDefinition(v.ctx, v.id())
		notice = phrase("Suspended. Nobody can start it.")
	case "activate":
		_, err = v.session.ActivateDefinition(v.ctx, v.id())
		notice = phrase("It can be started again.")
	default:
		return unknownAction(action)
	}
	if err != nil {
		v.refuse(err)
		return v.showDefinition()
	}
	return v.redirect(path("definitions", v.id()), notice)
}

func (v *visit) downloadSource() error {
	file, err := v.session.Source(v.ctx, v.id(), api.Selector(v.text("version")))
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s.%s", v.id(), cmp.Or(map[string]string{"elsa": "json"}[file.Format], file.Format))
	return v.sendAttachment(name, file.Source)
}

// sendAttachment sends a file that a browser saves and never shows: it is a user's, and may be XML.
func (v *visit) sendAttachment(name string, content []byte) error {
	v.writer.Header().Set("Content-Type", "application/octet-stream")
	v.writer.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = v.writer.Write(content) // A visitor who has gone needs no answer.
	return nil
}
