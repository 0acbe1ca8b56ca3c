// Package demo fills an engine with a small office that is worth looking at.
package demo

import (
	"context"
	"crypto/rand"
	"io/fs"
	"math"
	"path/filepath"
	"strings"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/examples"
	"github.com/flowledger/flowledger/internal/cli/deploy"
)

// Tenant is where the office is made.
const Tenant = "default"

// Engine is what the demo needs of an embedded engine.
type Engine interface {
	Admin(tenant string) api.Service
	As(tenant, user string, groups ...string) api.Service
	Settle(ctx context.Context) error
}

// Office says how to get into what Seed has made.
type Office struct {
	// Password is random, and everyone's.
	Password string   `json:"password"`
	People   []Person `json:"people"`
	// Leave is the id of a leave request that has run to completion.
	Leave string `json:"leave"`
}

// Person is one of the office's sample people.
type Person struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Job  string `json:"job"`

	manager string
	groups  []string
	roles   []api.Role
}

var people = []Person{
	{
		ID: "ada", Name: "Ada Okafor", Job: "director, and the admin", groups: []string{"directors", "managers"},
		roles: []api.Role{api.RoleAdmin},
	},
	{ID: "mia", Name: "Mia Keller", Job: "manages Lin, Omar and Wes", manager: "ada", groups: []string{"managers"}},
	{ID: "lin", Name: "Lin Wei", Job: "engineer", manager: "mia"},
	{
		ID: "omar", Name: "Omar Haddad", Job: "IT desk, buyer, and designer of workflows", manager: "mia",
		groups: []string{"it", "buyers"}, roles: []api.Role{api.RoleDesigner},
	},
	{ID: "wes", Name: "Wes Tanaka", Job: "warehouse, buyer", manager: "mia", groups: []string{"warehouse", "buyers"}},
	{ID: "hana", Name: "Hana Novak", Job: "HR and the office", manager: "ada", groups: []string{"hr", "office"}},
	{ID: "finn", Name: "Finn Larsen", Job: "finance", manager: "ada", groups: []string{"finance"}},
	{ID: "rosa", Name: "Rosa Marin", Job: "finance and legal", manager: "ada", groups: []string{"finance", "legal"}},
}

// Seed makes the people, deploys the examples, and plays requests up to varied
// points. The engine must run on the clock, which ends at the present.
func Seed(ctx context.Context, engine Engine, clock *Clock) (Office, error) {
	office, admin := Office{Password: strings.ToLower(rand.Text()[:16]), People: people}, engine.Admin(Tenant)
	for _, p := range people {
		user := api.PutUser{
			Name: p.Name, Password: office.Password, Roles: p.roles, Groups: p.groups, Manager: p.manager,
			Email: new(p.ID + "@office.example"),
		}
		if _, err := admin.PutUser(ctx, p.ID, user); err != nil {
			return office, err
		}
	}
	if err := seedDepartments(ctx, admin); err != nil {
		return office, err
	}
	if err := deployExamples(ctx, admin); err != nil {
		return office, err
	}
	s := &stage{ctx: ctx, engine: engine, admin: admin, clock: clock}
	s.forgottenPurchase()
	office.Leave = s.leaveRequests()
	s.expenseClaims()
	s.orders()
	s.purchases()
	s.onboarding()
	s.otherRequests()
	s.revisions()
	s.wait(math.MaxInt64)
	return office, s.err
}

func deployExamples(ctx context.Context, admin api.Service) error {
	paths, err := deploy.Find(examples.Files, ".")
	if err != nil {
		return err
	}
	files := make([]deploy.File, len(paths))
	for i, path := range paths {
		files[i].Path = path
		files[i].Source, err = fs.ReadFile(examples.Files, filepath.ToSlash(path))
		if err != nil {
			return err
		}
	}
	return deploy.Run(ctx, admin, files, "", func(deploy.Result) {})
}
