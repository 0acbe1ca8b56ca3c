package gate

import (
	"context"

	"github.com/flowledger/flowledger/aggregates/directory"
)

// Provisioning admits SCIM clients.
type Provisioning interface {
	// AdmitProvisioner lets in only admins.
	AdmitProvisioner(ctx context.Context, credentials Credentials) (Provisioner, error)
}

// Provisioner keeps users and groups as another system has them. Its reads hold what any node has acknowledged.
type Provisioner interface {
	// FindAccounts gives the sorted ids of the users with a value. Only directory.Everyone leaves out the deprovisioned.
	FindAccounts(ctx context.Context, key directory.Key, value string) ([]string, error)
	// Accounts reads those of some users who are registered and not deprovisioned.
	Accounts(ctx context.Context, ids []string) ([]*directory.Person, error)
	// ProvisionUser changes a user, or creates one if the id is empty. The edit may be called several times, and names
	// the department in Provisioned.Department.
	ProvisionUser(ctx context.Context, id string, edit func(*directory.Person) error) (*directory.Person, error)

	ProvisionedGroup(ctx context.Context, id string) (directory.Group, error)
	ProvisionedGroups(ctx context.Context) ([]directory.Group, error)
	// ProvisionGroup changes a group, or creates one if the id is empty.
	ProvisionGroup(ctx context.Context, id string, edit func(*directory.GroupChange) error) (directory.Group, error)
	// DeprovisionGroup takes everyone out of a group, and forgets it.
	DeprovisionGroup(ctx context.Context, id string) error
}
