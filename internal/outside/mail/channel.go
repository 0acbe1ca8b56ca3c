// Package mail is the outbox's channel to people: it words their letters, and hands them to an SMTP server.
package mail

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/internal/core/access"
	"github.com/flowledger/flowledger/internal/core/notice"
	"github.com/flowledger/flowledger/internal/core/outbox"
	"github.com/flowledger/flowledger/internal/text/readable"
	"github.com/flowledger/flowledger/internal/text/translate"
	"github.com/flowledger/flowledger/queries/letters"
	mailread "github.com/flowledger/flowledger/queries/mail"
)

// AtOnce is how many connections one tenant's mail has open at a time.
const AtOnce = 4

// Channel is an [outbox.Channel] with a queue for each tenant.
type Channel struct {
	settings
	office letters.Office
}

// NewChannel refuses what [Config.Check] does.
func NewChannel(config Config, office letters.Office) (*Channel, error) {
	parsed, err := config.parse()
	return &Channel{parsed, office}, err
}

var queues = []string{mailread.Queue}

// Queues implements [outbox.Channel].
func (c *Channel) Queues(context.Context, string, events.Position) ([]string, error) {
	return queues, nil
}

// Recipients implements [outbox.Channel].
func (c *Channel) Recipients(ctx context.Context, queue outbox.Queue, n *notice.Notice) ([]string, error) {
	return c.office.Recipients(ctx, queue.Tenant, n)
}

// Send implements [outbox.Channel]. Each attempt reads the address and the request anew.
func (c *Channel) Send(ctx context.Context, message outbox.Message) error {
	letter, err := c.office.Compose(ctx, message.Queue.Tenant, message.To, message.Notice)
	if err != nil {
		return err
	}
	if letter == nil {
		return outbox.ErrNeedless
	}
	worded := word(letter, c.reader(ctx, message.Queue.Tenant, letter.Locale), c.publicURL)
	err = c.post(ctx, message.ID, letter.Address, message.Notice.Timestamp, worded)
	if err == nil {
		return nil
	}
	if _, isFinal := errors.AsType[bounce](err); isFinal {
		return outbox.Permanent(withoutAddress(err, letter.Address))
	}
	return withoutAddress(err, letter.Address)
}

// withoutAddress keeps a person's address out of a failure, which outlasts their erasure. The delivery has their id.
func withoutAddress(err error, address string) error {
	mentions := regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(address, "")))
	return errors.New(mentions.ReplaceAllLiteralString(err.Error(), "…"))
}

// Try sends a mail that tells of nothing, at once and past the outbox.
func (c *Channel) Try(ctx context.Context, address, locale string) error {
	worded := wordTest(translate.Preferred(locale), c.publicURL)
	return c.post(ctx, "test_"+rand.Text(), address, c.office.Store.Now(), worded)
}

// reader gives an id in place of a name that cannot be read.
func (c *Channel) reader(ctx context.Context, tenant, locale string) readable.Reader {
	store, system := c.office.Store, access.System(tenant, "")
	return readable.Reader{
		Language: translate.Preferred(locale), Zone: time.Local, NamesZone: true,
		User: func(id string) string {
			user, err := store.Users.Recall(ctx, system, id)
			if err != nil {
				return id
			}
			return cmp.Or(user.Name, id)
		},
		Department: func(id string) string {
			department, err := store.Departments.Recall(ctx, system, id)
			if err != nil {
				return id
			}
			return cmp.Or(department.Name, id)
		},
	}
}
