package console

import (
	"errors"
	"slices"
	"strconv"

	"github.com/flowledger/flowledger/aggregates/directory"
	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/text/translate"
)

type mePage struct {
	frame
	Me         api.User
	Department string
	Languages  []option
	// HasPassword is false for someone who comes only by single sign-on.
	HasPassword bool
	Away        away
	// MailChoice is nil if the server sends no mail.
	MailChoice []option
}

// languages are those to choose from, each in its own words. Another, which came from elsewhere, is kept among them.
func (v *visit) languages(current string) []option {
	options := []option{
		{"", v.t("As the browser has it")}, {string(translate.English), "English"}, {string(translate.Chinese), "简体中文"},
	}
	if !slices.ContainsFunc(options, func(o option) bool { return o.Value == current }) {
		options = append(options, option{current, current})
	}
	return options
}

func (v *visit) showMe() (err error) {
	p := mePage{
		frame: frame{template: "me", Title: v.me.Name, Section: "/me"}, Me: v.me,
		Languages: v.languages(v.me.Locale),
	}
	p.Department = v.colleague(v.me.ID).Department
	p.Away, err = v.readAway(v.me.ID)
	if err != nil {
		return err
	}
	p.HasPassword, err = v.session.HasPassword(v.ctx)
	if err != nil {
		return err
	}
	v.form.Set("locale", v.me.Locale)
	if v.SendsMail {
		p.MailChoice = []option{{"true", v.t("Mail me what waits for me, and what becomes of my requests")}}
		v.form.Set("mail", strconv.FormatBool(v.me.Mail))
	}
	return v.show(p)
}

func (v *visit) saveLanguage() error {
	if _, err := v.session.PatchMe(v.ctx, api.PatchMe{Locale: new(v.form.Get("locale"))}); err != nil {
		v.refuseAt("locale", err)
		return v.showMe()
	}
	return v.redirect("/me", phrase("Saved."))
}

func (v *visit) saveMailChoice() error {
	if _, err := v.session.PatchMe(v.ctx, api.PatchMe{Mail: new(v.chosen("mail", "true"))}); err != nil {
		v.refuse(err)
		return v.showMe()
	}
	return v.redirect("/me", phrase("Saved."))
}

func (v *visit) changePassword() error {
	change := api.PasswordChange{Current: v.form.Get("current"), New: v.form.Get("new")}
	if change.New != v.form.Get("again") {
		v.faults["again"] = v.t("This is not the same as the new password.")
	}
	err := v.checkFaults()
	if err == nil {
		err = v.session.ChangePassword(v.ctx, change)
	}
	switch {
	case err == nil:
		return v.redirect("/me", phrase("Your password is changed. You are signed out everywhere else."))
	case errors.Is(err, directory.ErrWrongPassword):
		v.faults["current"], err = v.t("That is not your current password."), errFaults
	case errors.Is(err, directory.ErrShortPassword):
		v.faults["new"], err = v.t("Use at least %d characters.", directory.ShortestPassword), errFaults
	}
	v.refuse(err)
	return v.showMe()
}
