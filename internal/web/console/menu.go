package console

import (
	"context"
	"strconv"
	"time"

	"github.com/flowledger/flowledger/api"
)

type menu struct {
	Me     api.User
	Groups []menuGroup
}

type menuGroup struct {
	Title   string
	Entries []menuEntry
}

type menuEntry struct{ Address, Icon, Label, Count string }

func (v *visit) menu() *menu {
	entry := func(address, icon, label string) menuEntry {
		return menuEntry{Address: address, Icon: icon, Label: label}
	}
	// The page that tells why the lists are slow must not wait for them.
	ctx, cancel := context.WithTimeout(v.ctx, 2*time.Second)
	defer cancel()
	edited, viewed, _ := v.session.GrantedDefinitions(ctx)
	m := &menu{Me: v.me, Groups: []menuGroup{{Entries: []menuEntry{
		{"/inbox", "inbox", v.t("Inbox"), v.countWaiting(ctx)},
		entry("/inbox?view=done", "check", v.t("Done")),
		entry("/inbox?view=cc", "eye", v.t("Copied to me")),
		entry("/requests", "send", v.t("My requests")),
	}}}}
	if v.is(api.RoleAuditor) || len(viewed) > 0 {
		m.Groups = append(m.Groups, menuGroup{v.t("Overview"), []menuEntry{
			entry("/instances", "play", v.t("All requests")),
			entry("/reports", "chart", v.t("Reports")),
		}})
	}
	if v.is(api.RoleDesigner) || v.is(api.RoleAuditor) {
		m.Groups = append(m.Groups, menuGroup{v.t("Design"), []menuEntry{
			entry("/definitions", "flow", v.t("Workflows")),
			entry("/registry", "blocks", v.t("Registry")),
			entry("/packages", "box", v.t("Packages")),
			entry("/decisions", "grid", v.t("Decision tables")),
			entry("/calendars", "calendar", v.t("Calendars")),
		}})
	} else if len(edited) > 0 {
		m.Groups = append(m.Groups, menuGroup{v.t("Design"), []menuEntry{entry("/definitions", "flow", v.t("Workflows"))}})
	}
	if v.is(api.RoleAuditor) {
		m.Groups = append(m.Groups, menuGroup{v.t("Administration"), []menuEntry{
			entry("/stranded", "warning", v.t("Stranded")),
			entry("/audit", "list", v.t("Audit")),
			entry("/privacy", "shield", v.t("Privacy")),
			entry("/users", "person", v.t("Users")),
			entry("/departments", "tree", v.t("Departments")),
			entry("/tokens", "key", v.t("Tokens")),
			entry("/health", "pulse", v.t("Health")),
		}})
	}
	if v.is(api.RoleAdmin) {
		m.Groups = append(m.Groups, menuGroup{v.t("Other systems"), []menuEntry{
			entry("/webhooks", "bell", v.t("Webhooks")),
			entry("/connections", "plug", v.t("Connections")),
			entry("/mail", "mail", v.t("Mail")),
		}})
	}
	return m
}

// countWaiting is empty for an empty inbox, and when the index cannot say.
func (v *visit) countWaiting(ctx context.Context) string {
	counts, err := v.session.InboxCounts(ctx)
	if err != nil || counts.Open == 0 {
		return ""
	}
	return strconv.Itoa(counts.Open)
}
