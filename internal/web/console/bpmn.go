package console

import (
	"strings"

	"github.com/flowledger/flowledger/api"
)

type bpmnPage struct {
	frame
	Version api.Version
	// Unexpressed gives, for each part, the settings that only Flowledger reads.
	Unexpressed []option
}

func (v *visit) showBPMN() error {
	version, err := v.session.Definition(v.ctx, v.id(), api.Selector(v.text("version")))
	if err != nil {
		return err
	}
	file, err := v.session.BPMN(v.ctx, v.id(), selectNumber(version.Version))
	if err != nil {
		return err
	}
	if v.form.Has("download") {
		return v.sendAttachment(v.id()+".bpmn", []byte(file.XML))
	}
	p := bpmnPage{
		frame:   frame{template: "bpmn", Title: v.t("Download as BPMN"), Section: "/definitions"},
		Version: version,
	}
	names := v.diagramReader().Names(version.Model)
	for _, part := range file.Unexpressed {
		where := v.t("The workflow")
		if part.LineID != "" {
			where = names.Line(part.LineID)
		} else if part.Node != "" {
			where = names.Step(part.Node)
		}
		var settings []string
		for _, key := range part.Keys {
			settings = append(settings, changeTeller{visit: v}.label(key))
		}
		p.Unexpressed = append(p.Unexpressed, option{Label: where, Value: strings.Join(settings, v.t(", "))})
	}
	return v.show(p)
}
