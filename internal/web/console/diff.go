package console

import (
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/formats/diagram"
)

type diffPage struct {
	frame
	From, To      api.Version
	Before, After drawing
	Versions      []option
	Changes       []changedPart
}

func selectNumber(version int) api.Selector { return api.Selector(strconv.Itoa(version)) }

func (v *visit) showDiff() error {
	diff, err := v.session.Diff(v.ctx, v.id(), api.Selector(v.text("from")), api.Selector(v.text("to")))
	if err != nil {
		return err
	}
	from, err := v.session.Definition(v.ctx, v.id(), selectNumber(diff.From))
	if err != nil {
		return err
	}
	to, err := v.session.Definition(v.ctx, v.id(), selectNumber(diff.To))
	if err != nil {
		return err
	}
	versions, err := v.allVersions(v.id())
	if err != nil {
		return err
	}
	var changed diagram.Marks
	changed.Active, changed.Lines = changedParts(diff)
	v.form.Set("from", strconv.Itoa(diff.From))
	v.form.Set("to", strconv.Itoa(diff.To))
	return v.show(diffPage{
		frame: frame{template: "diff", Title: v.t("Compare versions"), Section: "/definitions"},
		From:  from, To: to, Changes: v.tellChanges(from.Model, to.Model, diff.Changes),
		Before: v.drawMarked(from.Model, changed),
		After:  v.drawMarked(to.Model, changed), Versions: v.versionOptions(versions),
	})
}

func changedParts(diff api.Diff) (nodes, lines []string) {
	for _, change := range diff.Changes {
		switch change.Part {
		case "node":
			nodes = append(nodes, change.ID)
		case "line":
			lines = append(lines, change.ID)
		}
	}
	return nodes, lines
}

func (v *visit) versionOptions(versions []api.Version) []option {
	options := make([]option, len(versions))
	for i, version := range versions {
		options[i] = option{strconv.Itoa(version.Version), v.t("Version %d", version.Version)}
		if version.IsPublished {
			options[i].Label += " · " + v.t("Published")
		} else if version.IsDraft {
			options[i].Label += " · " + v.t("Draft")
		}
	}
	return options
}
