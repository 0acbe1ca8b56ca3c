package console

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/retell"
	"github.com/flowledger/flowledger/model"
)

type retentionPage struct {
	frame
	Version api.Version
	Units   []option
	// Now is the period in force, in words. It is empty while requests are kept for good.
	Now string
	// Asked is one that has been counted for, and waits for its confirmation. Due would go at once.
	Asked       model.Duration
	AskedPeriod string
	Due         int
}

// calendarPeriod is a retention that the page can ask for.
var calendarPeriod = regexp.MustCompile(`^P(\d{1,5})([YMD])$`)

// showRetention counts for a period if the address has one. Only the form under that count can set it.
func (v *visit) showRetention() (err error) {
	p := retentionPage{
		frame: frame{template: "retention", Title: v.t("How long its requests are kept"), Section: "/definitions"},
		Units: []option{{"Y", v.t("years")}, {"M", v.t("months")}, {"D", v.t("days")}},
	}
	p.Version, err = v.session.Definition(v.ctx, v.id(), api.Latest)
	if err != nil {
		return err
	}
	kept, err := v.session.Retention(v.ctx, v.id())
	if err != nil {
		return err
	}
	p.Now = v.period(kept.After)
	if v.form.Has("length") && v.is(api.RoleAdmin) {
		v.countDue(&p)
	} else if parts := calendarPeriod.FindStringSubmatch(string(kept.After)); parts != nil {
		v.form.Set("length", parts[1])
		v.form.Set("length.unit", parts[2])
	}
	return v.show(p)
}

func (v *visit) countDue(p *retentionPage) {
	length, _ := v.wholeNumber("length")
	asked := model.Duration(fmt.Sprint("P", length, v.text("length.unit")))
	if length < 1 || !calendarPeriod.MatchString(string(asked)) {
		v.faults["length"] = v.t("Write a whole number from 1 up.")
		return
	}
	counted, err := v.session.SetRetention(v.ctx, v.id(), api.SetRetention{After: asked, DryRun: true})
	if err != nil {
		v.refuseAt("length", err)
		return
	}
	p.Asked, p.AskedPeriod, p.Due = asked, v.period(asked), *counted.Due
}

func (v *visit) saveRetention() error {
	after := model.Duration(v.text("after"))
	if _, err := v.session.SetRetention(v.ctx, v.id(), api.SetRetention{After: after}); err != nil {
		v.refuse(err)
		return v.showRetention()
	}
	return v.redirect(path("definitions", v.id(), "retention"), phrase("Saved."))
}

func (v *visit) period(after model.Duration) string {
	if after == "" {
		return ""
	}
	return v.nameInMessage(retell.Duration, string(after))
}

// inYearsOrMonths words a duration that counts in one of them, which no number of days says as well.
func (v *visit) inYearsOrMonths(duration string) string {
	parts := calendarPeriod.FindStringSubmatch(duration)
	if parts == nil || parts[2] == "D" {
		return ""
	}
	switch count, _ := strconv.Atoi(parts[1]); {
	case parts[2] == "Y" && count == 1:
		return v.t("1 year")
	case parts[2] == "Y":
		return v.t("%d years", count)
	case count == 1:
		return v.t("1 month")
	default:
		return v.t("%d months", count)
	}
}
