package api

import "context"

// Only admins may use these.
type mail interface {
	// Mail says whether this server sends mail, and how the tenant's is doing.
	Mail(ctx context.Context) (MailStatus, error)
	// MailDeliveries lists the latest mails, newest first, without their content.
	MailDeliveries(ctx context.Context, query DeliveryQuery) (Page[NoticeDelivery], error)
	// RetryMailDelivery has a mail sent again now, to the address that its user then has.
	RetryMailDelivery(ctx context.Context, id string) (NoticeDelivery, error)
	// TestMail sends a user a mail that tells of nothing. What the mail server answers is no refusal.
	TestMail(ctx context.Context, test TestMail) (MailTest, error)
}

// MailStatus is how a tenant's mail is doing.
type MailStatus struct {
	// On is false for a server that has no mail server to send through.
	On         bool          `json:"on"`
	Deliveries DeliveryTotal `json:"deliveries"`
}

// TestMail asks for a test.
type TestMail struct {
	// User must have an address. Empty means the caller.
	User string `json:"user,omitempty"`
}

// MailTest is how a test went.
type MailTest struct {
	Address string `json:"address"`
	// Error is empty if the mail server took the mail.
	Error string `json:"error,omitempty"`
}
