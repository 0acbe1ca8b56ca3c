package story

import (
	"cmp"
	"maps"
	"slices"

	"github.com/flowledger/flowledger/api"
	"github.com/flowledger/flowledger/events"
	"github.com/flowledger/flowledger/model"
)

func (t *teller) work(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.TaskBegan:
		return t.taskBegan(f)
	case *events.WorkItemOpened:
		return t.say(phrase{"%s went to %s%s%s.", "%s交由 %s 处理%s%s。"}, t.task(*f), t.holders(*f),
			t.optional(phrase{", due %s", "，截止 %s"}, t.time(f.DueAt)),
			t.optional(phrase{", with a copy to %s", "，抄送 %s"}, t.allOf(f.CC)))
	case *events.WorkItemClaimed:
		return t.say(phrase{"%s claimed %s.", "%s 认领了%s。"}, t.actor(), t.item(f.Item))
	case *events.WorkItemReleased:
		return t.say(phrase{"%s released %s to its candidates.", "%s 将%s退还给候选人。"}, t.actor(), t.item(f.Item))
	case *events.WorkItemForwarded:
		return t.say(phrase{"%s forwarded %s to %s.", "%s 将%s转交给 %s。"}, t.actor(), t.item(f.Item),
			t.person(f.To)).with(f.Comment)
	case *events.SignerAdded:
		return t.say(phrase{"%s added %s as a signer of %s.", "%[1]s 在%[3]s加签了 %[2]s。"}, t.actor(), t.person(f.User),
			t.item(f.Item))
	case *events.WorkItemFinished:
		return t.finished(f).with(f.Comment)
	case *events.WorkItemReturned:
		if t.is(f.To, model.Start) {
			return t.say(phrase{"%s sent it back from %s to its starter.", "%s 从%s退回给发起人。"}, t.actor(),
				t.item(f.Item)).with(f.Comment)
		}
		return t.say(phrase{"%s sent it back from %s to %s.", "%s 从%s退回到%s。"}, t.actor(), t.item(f.Item),
			t.node(f.To)).with(f.Comment)
	case *events.WorkItemsClosed:
		if api.ItemStatus(f.Status) == api.ItemExpired {
			return t.say(phrase{"Expired: %s.", "已过期：%s。"}, t.openItems(f.Items)).minor()
		}
		return t.say(phrase{"No longer needed: %s.", "无需再处理：%s。"}, t.openItems(f.Items))
	case *events.WorkItemsOverdue:
		if to := t.anyOf(f.To); to != "" {
			return t.say(phrase{"%s was escalated to %s.", "%s已升级给 %s。"}, t.openItems(f.Items), to)
		}
		return t.say(phrase{"Overdue: %s.", "已逾期：%s。"}, t.openItems(f.Items))
	case *events.ChoicesMade:
		return t.chose(f)
	case *events.DeadlinePassed:
		result := map[model.DeadlineAction]phrase{
			model.ThenApprove: {", so it counts as approved", "，视为同意"},
			model.ThenReject:  {", so it counts as rejected", "，视为驳回"},
			model.ThenExpire:  {", so it timed out", "，任务超时关闭"},
		}[f.Then]
		return t.say(phrase{"The deadline of %s passed%s.", "%s已到截止时间%s。"}, t.node(f.Node), t.words(result))
	}
	return Line{}
}

func (t *teller) taskBegan(f *events.TaskBegan) Line {
	switch f.Mode {
	case model.Vote:
		return t.say(phrase{"%s is a vote that passes with %d in favour.", "%s为投票，%d 票同意即通过。"}, t.node(f.Node), f.Quorum)
	case model.Sequence:
		return t.say(phrase{"%s asks %s in turn.", "%s由 %s 依次审批。"}, t.node(f.Node), t.allOf(events.People{UserIDs: f.Queue}))
	default:
		return t.say(phrase{"%s needs everyone's approval.", "%s需要全部会签人同意。"}, t.node(f.Node))
	}
}

func (t *teller) finished(f *events.WorkItemFinished) Line {
	if t.is(f.Node, model.Start) && f.Outcome != model.Reject {
		return t.say(phrase{"%s submitted it again%s.", "%s 重新提交了申请%s。"}, t.actor(), t.given(f.Variables))
	}
	inPlaceOf := ""
	if item := t.state.Item(f.Number); item != nil && item.Assignee != t.event.Actor {
		inPlaceOf = t.optional(phrase{" in place of %s", "（代 %s）"}, t.person(item.Assignee))
	}
	verdict := phrase{"%s approved %s%s%s.", "%s 同意了%s%s%s。"}
	if f.Outcome == model.Reject {
		verdict = phrase{"%s rejected %s%s%s.", "%s 驳回了%s%s%s。"}
	}
	return t.say(verdict, t.actor(), t.item(f.Item), inPlaceOf, t.given(f.Variables))
}

func (t *teller) chose(f *events.ChoicesMade) Line {
	var choices []string
	for _, node := range slices.Sorted(maps.Keys(f.Executors)) {
		choices = append(choices,
			t.words(phrase{"%s for %s", "%[2]s由 %[1]s 处理"}, t.allOf(events.People{UserIDs: f.Executors[node]}), t.node(node)))
	}
	for _, node := range slices.Sorted(maps.Keys(f.Deadlines)) {
		choices = append(choices,
			t.words(phrase{"a deadline of %s for %s", "%[2]s限时 %[1]s"}, f.Deadlines[node], t.node(node)))
	}
	for _, node := range slices.Sorted(maps.Keys(f.Counts)) {
		choices = append(choices, t.words(phrase{"%d to approve %s", "%[2]s需 %[1]d 人同意"}, f.Counts[node], t.node(node)))
	}
	if f.Route != "" {
		t.choices[f.Node] = choice{route: f.Route, by: t.event.Actor}
	}
	if len(choices) == 0 {
		return t.say(phrase{"%s chose the line %s.", "%s 选择了路线%s。"}, t.actor(), t.quote(f.Route)).minor()
	}
	return t.say(phrase{"%s chose %s.", "%s 指定：%s。"}, t.actor(), t.and(choices))
}

func (t *teller) is(id string, nodeType model.NodeType) bool {
	return t.nodes[id] != nil && t.nodes[id].Type == nodeType
}

// task prefers the name in the event, which outlives its version.
func (t *teller) task(opened events.WorkItemOpened) string {
	if opened.Name != "" {
		return t.quote(opened.Name)
	}
	return t.node(opened.Node)
}

func (t *teller) item(item events.Item) string {
	if known := t.state.Item(item.Number); known != nil {
		return t.task(known.WorkItemOpened)
	}
	return t.node(item.Node)
}

func (t *teller) holders(item events.WorkItemOpened) string {
	if item.Assignee != "" {
		return t.person(item.Assignee)
	}
	return cmp.Or(t.anyOf(item.Candidates), t.words(phrase{"the admins", "管理员"}))
}

func (t *teller) openItems(numbers []events.ItemNumber) string {
	var items []string
	for _, number := range numbers {
		if item := t.state.Item(number); item != nil {
			items = append(items,
				t.words(phrase{"%s for %s", "%s（%s）"}, t.task(item.WorkItemOpened), t.holders(item.WorkItemOpened)))
		}
	}
	return t.and(items)
}
