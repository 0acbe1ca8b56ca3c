package story

import (
	"cmp"

	"github.com/flowledger/flowledger/events"
)

func (t *teller) lifecycle(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.InstanceCreated:
		t.bind(f.VersionID)
		return t.say(phrase{"%s created %s, to be started later%s.", "%s 创建了%s，待稍后发起%s。"}, t.actor(), t.origin(f.Origin),
			t.given(f.Variables))
	case *events.InstanceStarted:
		return t.started(f.Origin)
	case *events.InstanceSuspended:
		return t.say(phrase{"%s suspended it.", "%s 暂停了流程。"}, t.actor())
	case *events.InstanceResumed:
		return t.say(phrase{"%s resumed it.", "%s 恢复了流程。"}, t.actor())
	case *events.InstanceFaulted:
		return t.say(phrase{"It is faulted until it is retried or cancelled.", "流程出现故障，需要重试或取消。"}).minor()
	case *events.InstanceRecovered:
		return t.say(phrase{"No incident is left.", "故障已全部排除。"})
	case *events.InstanceRetried:
		return t.say(phrase{"%s retried the steps that had stopped.", "%s 重试了出错的步骤。"}, t.actor())
	case *events.InstanceRelabelled:
		return t.say(phrase{"It is now called %s%s.", "流程现名为%s%s。"}, t.quote(f.Name),
			t.optional(phrase{", with the key %s", "，业务编号 %s"}, f.BusinessKey))
	case *events.InstanceMigrated:
		t.bind(f.VersionID)
		return t.say(phrase{"%s moved it from version %d to version %d.", "%s 将流程从第 %d 版迁移到第 %d 版。"}, t.actor(),
			t.state.Version, f.Version)
	case *events.InstanceCompleted:
		return t.say(phrase{"It was completed.", "流程已完成。"})
	case *events.InstanceRejected:
		if f.Node == "" {
			return t.say(phrase{"It ended as rejected.", "流程以驳回结束。"})
		}
		return t.say(phrase{"It ended as rejected at %s.", "流程在%s以驳回结束。"}, t.node(f.Node))
	case *events.InstanceCancelled:
		if t.event.Actor == t.state.Starter && t.state.Parent == nil && t.state.Trigger == nil {
			return t.say(phrase{"%s withdrew it.", "%s 撤回了申请。"}, t.actor()).with(f.Comment)
		}
		return t.say(phrase{"%s cancelled it.", "%s 取消了流程。"}, t.actor()).with(f.Comment)
	case *events.InstanceDeleted:
		return t.say(phrase{"%s deleted it.", "%s 删除了流程。"}, t.actor())
	case *events.VariablesPatched:
		return t.say(phrase{"%s set %s.", "%s 修改了变量：%s。"}, t.actor(), t.values(f.Variables))
	case *events.DirectoryConsulted:
		return t.say(phrase{"Managers and members of groups were looked up.", "查询了上级和组成员。"}).minor()
	}
	return Line{}
}

func (t *teller) started(origin *events.Origin) Line {
	if origin == nil {
		return t.say(phrase{"%s started it.", "%s 发起了流程。"}, t.actor())
	}
	t.bind(origin.VersionID)
	who := t.actor()
	switch {
	case origin.Parent != nil:
		who = t.words(phrase{"The instance %s", "上级流程 %s"}, origin.Parent.InstanceID)
	case origin.Trigger != nil && origin.Trigger.Message != "":
		who = t.words(phrase{"The message %s", "消息%s"}, t.quote(origin.Trigger.Message))
	case origin.Trigger != nil:
		who = t.words(phrase{"Its schedule", "定时计划"})
	}
	return t.say(phrase{"%s started %s%s.", "%s 发起了%s%s。"}, who, t.origin(*origin), t.given(origin.Variables))
}

func (t *teller) origin(origin events.Origin) string {
	return t.words(phrase{"%s (%s, version %d%s)", "%s（%s 第 %d 版%s）"}, t.quote(cmp.Or(origin.Name, origin.DefinitionID)),
		origin.DefinitionID, origin.Version, t.optional(phrase{", key %s", "，业务编号 %s"}, origin.BusinessKey))
}
