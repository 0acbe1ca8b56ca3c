package events

import "strings"

// Stream names one aggregate's events: "TENANT/KIND/ID". No part holds a
// slash, so no two aggregates share a name.
type Stream string

// Kind is the type of aggregate that a stream holds.
type Kind string

// The kinds of stream.
const (
	KindDefinition    Kind = "definition"
	KindInstance      Kind = "instance"
	KindContent       Kind = "content"
	KindPackage       Kind = "package"
	KindUser          Kind = "user"
	KindDepartment    Kind = "department"
	KindGroup         Kind = "group"
	KindToken         Kind = "token"
	KindFile          Kind = "file"
	KindParked        Kind = "parked"
	KindCalendar      Kind = "calendar"
	KindConnection    Kind = "connection"
	KindDecisionTable Kind = "decision"
	KindDelegations   Kind = "delegations"
	KindAddressees    Kind = "delivery"
	KindWebhooks      Kind = "webhooks"
	KindOutbox        Kind = "outbox"
	KindHold          Kind = "hold"
	KindRetention     Kind = "retention"
)

// Stream names the stream of one aggregate of this kind.
func (k Kind) Stream(tenant, id string) Stream {
	return Stream(tenant + "/" + string(k) + "/" + id)
}

// Tenant is the name's first part.
func (s Stream) Tenant() string {
	tenant, _, _ := strings.Cut(string(s), "/")
	return tenant
}

// Parts takes the name apart.
func (s Stream) Parts() (tenant string, kind Kind, id string) {
	tenant, rest, _ := strings.Cut(string(s), "/")
	name, id, _ := strings.Cut(rest, "/")
	return tenant, Kind(name), id
}
