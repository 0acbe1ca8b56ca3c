package httpapi

import "github.com/flowledger/flowledger/api"

func mailRoutes() []*route {
	return tagged(
		"Mail",
		plain("GET /v1/mail", "getMail", "Say whether mail is sent, and how it is doing", api.Service.Mail),
		list("GET /v1/mail/deliveries", "listMailDeliveries", "List the latest mails", api.Service.MailDeliveries),
		withID("POST /v1/mail/deliveries/{id}/retry", "retryMailDelivery", "Send a mail again",
			api.Service.RetryMailDelivery),
		withBody("POST /v1/mail/test", "testMail", "Send a user a test mail", api.Service.TestMail),
	)
}
