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
	m := &menu{Me: v.me, Groups: []menuGroup{{Entries: []menuEntry{
		{"/inbox", "inbox", v.t("Inbox"), v.countWaiting()},
		entry("/inbox?view=done", "check", v.t("Done")),
		entry("/inbox?view=cc", "eye", v.t("Copied to me")),
		entry("/requests", "send", v.t("My requests")),
	}}}}
	if v.is(api.RoleDesigner) {
		m.Groups = append(m.Groups, menuGroup{v.t("Design"), []menuEntry{
			entry("/definitions", "flow", v.t("Definitions")),
			entry("/registry", "blocks", v.t("Registry")),
			entry("/packages", "box", v.t("Packages")),
			entry("/decisions", "grid", v.t("Decision tables")),
			entry("/calendars", "calendar", v.t("Calendars")),
		}})
	}
	if v.is(api.RoleAdmin) {
		m.Groups = append(m.Groups, menuGroup{v.t("Operate"), []menuEntry{
			entry("/instances", "play", v.t("Instances")),
			entry("/stranded", "warning", v.t("Stranded")),
			entry("/audit", "list", v.t("Audit")),
			entry("/users", "person", v.t("Users")),
			entry("/departments", "tree", v.t("Departments")),
			entry("/tokens", "key", v.t("Tokens")),
			entry("/health", "pulse", v.t("Health")),
		}})
	}
	return m
}

// countWaiting is empty for an empty inbox, and when the read models are too
// slow to say: the page that tells why must not wait for them.
func (v *visit) countWaiting() string {
	ctx, cancel := context.WithTimeout(v.ctx, 2*time.Second)
	defer cancel()
	inbox, err := v.session.Inbox(ctx, api.InboxQuery{})
	switch {
	case err != nil || len(inbox.Items) == 0:
		return ""
	case inbox.Next != "":
		return strconv.Itoa(len(inbox.Items)) + "+"
	}
	return strconv.Itoa(len(inbox.Items))
}
