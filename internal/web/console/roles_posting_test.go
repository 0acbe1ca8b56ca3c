package console_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/internal/web/console"
)

// posting says who may send a form, if they have nothing to do with the request, and what it needs to get that far.
type posting struct {
	roles  []api.Role
	fields form
}

var (
	admins    = []api.Role{api.RoleAdmin}
	designers = []api.Role{api.RoleDesigner, api.RoleAdmin}
)

var postings = map[string]posting{
	"POST /sign-out":           {roles: everyRole},
	"POST /me/language":        {roles: everyRole},
	"POST /me/mail":            {roles: everyRole},
	"POST /me/password":        {roles: everyRole},
	"POST /me/away":            {roles: everyRole},
	"POST /preview":            {roles: everyRole},
	"POST /inbox":              {roles: everyRole},
	"POST /start/{id}":         {roles: everyRole},
	"POST /start/{id}/preview": {roles: everyRole},

	"POST /items/{id}":             {admins, form{"action": "approve"}},
	"POST /items/{id}/preview":     {roles: admins},
	"POST /requests/{id}/withdraw": {roles: admins},
	"POST /requests/{id}/remind":   {roles: admins},
	"POST /requests/{id}/comments": {admins, form{"remark": "Why?"}},
	"POST /instances/{id}":         {admins, form{"action": "suspend"}},
	"POST /instances/{id}/migrate": {roles: admins},
	"POST /instances/{id}/erase":   {roles: admins},

	"POST /new-definition":             {designers, form{"source": trip}},
	"POST /definitions/{id}":           {designers, form{"action": "suspend"}},
	"POST /definitions/{id}/edit":      {designers, form{"source": trip}},
	"POST /definitions/{id}/publish":   {roles: designers},
	"POST /definitions/{id}/retract":   {roles: designers},
	"POST /definitions/{id}/delete":    {roles: designers},
	"POST /definitions/{id}/access":    {roles: admins},
	"POST /definitions/{id}/retention": {roles: admins},
	"POST /new-package":                {roles: designers},
	"POST /packages/{id}":              {roles: designers},
	"POST /packages/{id}/delete":       {roles: designers},
	"POST /new-calendar":               {roles: designers},
	"POST /calendars/{id}":             {designers, form{"mon": "09:00-10:00"}},
	"POST /calendars/{id}/delete":      {roles: designers},
	"POST /new-decision":               {roles: designers},
	"POST /decisions/{id}":             {roles: designers},
	"POST /decisions/{id}/delete":      {roles: designers},

	"POST /new-user":                {admins, form{"id": "noor"}},
	"POST /users/{id}":              {admins, form{"roles": "admin"}},
	"POST /users/{id}/away":         {admins, form{"delegate": "mia"}},
	"POST /users/{id}/handover":     {admins, form{"successor": "mia"}},
	"POST /users/{id}/erase":        {roles: admins},
	"POST /staff-list":              {roles: admins},
	"POST /staff-list/import":       {roles: admins},
	"POST /new-department":          {admins, form{"id": "sales", "name": "Sales"}},
	"POST /departments/{id}":        {admins, form{"name": "Sales"}},
	"POST /departments/{id}/delete": {roles: admins},
	"POST /tokens":                  {admins, form{"holder": "ada"}},
	"POST /tokens/{id}/revoke":      {roles: admins},

	"POST /new-connection":          {admins, form{"id": "erp", "url": "http://127.0.0.1"}},
	"POST /connections/{id}":        {admins, form{"url": "http://127.0.0.1"}},
	"POST /connections/{id}/test":   {roles: admins},
	"POST /connections/{id}/delete": {roles: admins},
	"POST /new-webhook":             {admins, form{"id": "erp", "url": "http://127.0.0.1"}},
	"POST /webhooks/{id}":           {admins, form{"action": "test"}},
	"POST /webhooks/{id}/edit":      {admins, form{"url": "http://127.0.0.1"}},
	"POST /webhooks/{id}/delete":    {roles: admins},
	"POST /mail":                    {admins, form{"action": "test"}},
	"POST /health":                  {admins, form{"action": "retry-all"}},
	"POST /parked/{id}/dismiss":     {roles: admins},
}

func (o *office) eventsBy(actor string) int {
	return len(must(o.admin.Events(o.t.Context(), api.EventQuery{Actor: actor})).Items)
}

func TestEveryFormAgainstEveryRole(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	addressOf := o.oneOfEach()
	for _, route := range console.Routes() {
		if strings.HasPrefix(route, "POST ") && postings[route].roles == nil {
			t.Errorf("say who may use %s in the table of postings", route)
		}
	}
	for _, role := range everyRole {
		id := "some-" + string(role)
		must(o.admin.PutUser(t.Context(), id, api.PutUser{Roles: []api.Role{role}}))
		sender := o.as(id)
		for route, posted := range postings {
			if slices.Contains(posted.roles, role) {
				continue
			}
			status := sender.post(addressOf(route), posted.fields).status
			if status != http.StatusForbidden && status != http.StatusNotFound {
				t.Errorf("%s answers %d to the role %s", route, status, role)
			}
		}
		equal(t, "the events of the role "+string(role), o.eventsBy(id), 0)
	}
}
