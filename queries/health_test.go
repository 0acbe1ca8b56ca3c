package queries_test

import (
	"testing"
	"testing/synctest"

	"github.com/flowledger/flowledger/api"
	. "github.com/flowledger/flowledger/internal/testsupport/enginetest"
	"github.com/flowledger/flowledger/internal/web/gate"
)

func TestAProgramsSubscriberThatIsStuckIsLoggedAndShownToItsTenant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, ctx := NewCluster(t, 1), t.Context()
		n := c.Nodes[0]
		Must(n.PutUser(ctx, "ada", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
		subscriber := n.Subscriber("")
		defer subscriber.Close()
		messages := Must(subscriber.Subscribe(ctx, "mail"))
		errorOf := func(s api.Service) string {
			synctest.Wait()
			for _, follower := range Must(s.Health(ctx)).Followers {
				if follower.Name == "program//mail" {
					return follower.Error
				}
			}
			return "not listed"
		}

		(<-messages).Nack()
		Contains(t, errorOf(n), "UserSaved event")
		Contains(t, c.Logged(), "name=program//mail")
		Contains(t, n.Metrics(), `flowledger_follower_lag_seconds{kind="subscriber",name="program//mail"}`)
		OK(t, n.Ready(ctx))
		other := n.In("other")
		Must(other.PutUser(ctx, "oz", api.PutUser{Roles: []api.Role{api.RoleAdmin}}))
		token := Must(other.CreateToken(ctx, api.CreateToken{User: "oz"})).Token
		Equal(t, errorOf(Must(n.Gate().Admit(ctx, gate.Credentials{Token: token}))), "not listed")

		(<-messages).Ack()
		Equal(t, errorOf(n), "")
	})
}
