package console

import (
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/model"
)

type printPage struct {
	frame
	// Sheets are the request, and then the parts of it that the visitor may read.
	Sheets    []printed
	PrintedAt time.Time
}

type printed struct {
	request
	Comments []remark
}

func (v *visit) showPrint() error {
	sheets, err := v.readSheets(v.id())
	if err != nil {
		return err
	}
	return v.show(printPage{frame{template: "print", Title: sheets[0].Name}, sheets, v.Now()})
}

// readSheets gives a request, and its parts in the order in which they began.
func (v *visit) readSheets(id string) ([]printed, error) {
	r, err := v.readWholeRequest(id)
	if err != nil {
		return nil, err
	}
	said, err := v.readDiscussion(r)
	sheets := []printed{{r, said.Comments}}
	if err != nil || !slices.ContainsFunc(r.Steps, func(s step) bool { return s.Type == model.Call }) {
		return sheets, err
	}
	parts, err := readAll(func(paging api.Paging) (api.Page[api.Instance], error) {
		return v.session.Instances(v.ctx, api.InstanceQuery{Paging: paging, ParentID: id})
	})
	if err != nil {
		return nil, err
	}
	for _, part := range slices.Backward(parts.Items) {
		more, err := v.readSheets(part.ID)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, more...)
	}
	return sheets, nil
}
