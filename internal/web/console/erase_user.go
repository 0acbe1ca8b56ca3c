package console

import (
	"mime"
	"net/http"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/httpapi/wire"
)

type eraseUserPage struct {
	frame
	User api.User
	// Goes is what erasing their requests too would do, and Requests the tick that asks for it.
	Goes     api.Erased
	Requests []option
}

func (v *visit) showEraseUser() (err error) {
	p := eraseUserPage{frame: frame{template: "erase_user", Section: "/users"}}
	p.User, err = v.session.User(v.ctx, v.id())
	if err != nil {
		return err
	}
	p.Title = v.t("Erase the personal data of %s?", p.User.Name)
	if !p.User.Disabled {
		return v.show(p)
	}
	p.Goes, err = v.session.PreviewUserErasure(v.ctx, v.id(), true)
	if err != nil {
		return err
	}
	if p.Goes.Instances > 0 {
		p.Requests = []option{{"yes", v.t("Erase those that have ended, with all that they called: %d", p.Goes.Instances)}}
	}
	return v.show(p)
}

func (v *visit) eraseUser() error {
	err := v.requireText("reason")
	if err == nil {
		_, err = v.session.EraseUser(v.ctx, v.id(), api.EraseUser{Reason: v.text("reason"), Requests: v.form.Has("requests")})
	}
	if err != nil {
		v.refuse(err)
		return v.showEraseUser()
	}
	return v.redirect(path("users", v.id()), phrase("Erased."))
}

func (v *visit) downloadUserData() error {
	begun := false
	err := v.session.UserData(v.ctx, v.id(), wire.OnFirstWrite(v.writer, func() {
		begun = true
		v.writer.Header().Set("Content-Type", wire.JSON)
		v.writer.Header().Set("Content-Disposition",
			mime.FormatMediaType("attachment", map[string]string{"filename": v.id() + ".json"}))
	}))
	if err != nil && begun {
		panic(http.ErrAbortHandler) // The browser must not keep a part as if it were the whole.
	}
	return err
}
