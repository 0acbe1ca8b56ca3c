package console

import (
	"net/http"

	"github.com/flowledger/flowledger/api"
)

type mailPage struct {
	frame
	On   bool
	List deliveryList
}

func (v *visit) showMail() error {
	status, err := v.session.Mail(v.ctx)
	if err != nil {
		return err
	}
	deliveries, err := v.session.MailDeliveries(v.ctx, v.deliveryQuery())
	if err != nil {
		return err
	}
	return v.show(mailPage{
		frame{template: "mail", Title: v.t("Mail"), Section: "/mail"}, status.On,
		v.deliveryListOf("/mail", deliveries, status.Deliveries),
	})
}

func (v *visit) actOnMail() error {
	switch action := v.form.Get("action"); action {
	case "test":
		return v.testMail()
	case "retry":
		if _, err := v.session.RetryMailDelivery(v.ctx, v.form.Get("delivery")); err != nil {
			v.refuse(err)
			return v.showMail()
		}
		return v.redirect(v.request.URL.RequestURI(), phrase("It is being sent again."))
	default:
		return unknownAction(action)
	}
}

func (v *visit) testMail() error {
	tested, err := v.session.TestMail(v.ctx, api.TestMail{})
	switch {
	case v.me.Email == "" && api.CodeOf(err) == api.InvalidRequest:
		v.refuse(err)
		v.alert = &alert{Headline: v.t("You have no mail address. Give yourself one under Users.")}
	case err != nil:
		v.refuse(err)
	case tested.Error != "":
		v.status, v.alert = http.StatusUnprocessableEntity, &alert{
			Headline: v.t("The test failed."),
			Detail:   v.retell(tested.Error),
		}
	default:
		return v.redirect(v.request.URL.RequestURI(), phrase("The mail server has taken a test mail for you."))
	}
	return v.showMail()
}
