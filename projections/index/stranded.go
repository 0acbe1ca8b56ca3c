package index

// requireStranded keeps the open items that reach someone who is disabled, and nobody else who may act. Someone who
// is not registered is not disabled.
func (q *selection) requireStranded() {
	tenant := string(q.tenant)
	q.walksFar = true
	q.requireLink(itemOrd, build(`x.kind = 1 AND x.kind > 0 AND x.who IN (WITH RECURSIVE above(who) AS (
			SELECT p.department FROM {leavers} g CROSS JOIN {placements} p WHERE g.tenant = ? AND p.who = g.who
			UNION SELECT d.parent FROM above CROSS JOIN {departments} d WHERE d.who = above.who
		) SELECT who FROM above
		UNION SELECT who FROM {leavers} WHERE tenant = ?
		UNION SELECT m.team FROM {leavers} g CROSS JOIN {members} m WHERE g.tenant = ? AND m.who = g.who)`,
		tenant, tenant, tenant))

	mayAct := func(who literal) SQL {
		return build("NOT EXISTS (SELECT 1 FROM {leavers} g WHERE g.who = "+who+") AND ?", isNotBarred(build(who)))
	}
	byName := build("substr(x.who, 1, length(CAST(? AS TEXT))) = ? AND ?", q.tenant.user(""), q.tenant.user(""),
		mayAct("x.who"))
	byGroup := build("EXISTS (SELECT 1 FROM {members} m WHERE m.team = x.who AND ?)", mayAct("m.who"))
	byDepartment := build(`EXISTS (WITH RECURSIVE below(who) AS (
			SELECT x.who UNION SELECT d.who FROM below CROSS JOIN {departments} d WHERE d.parent = below.who
		) SELECT 1 FROM below CROSS JOIN {placements} p WHERE p.department = below.who AND ?)`, mayAct("p.who"))
	q.require(build("NOT EXISTS (SELECT 1 FROM {links} x WHERE x.kind = 1 AND x.item = t.ord AND ?)",
		anyOf(byName, byGroup, byDepartment)))
}
