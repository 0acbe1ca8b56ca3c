package story

import "github.com/flowledger/flowledger/events"

func (t *teller) definition(fact events.Fact) Line {
	switch f := fact.(type) {
	case *events.DefinitionCreated:
		return t.say(phrase{"%s created the definition.", "%s 创建了流程定义。"}, t.actor())
	case *events.DraftSaved:
		switch {
		case f.Cause != nil:
			return t.say(phrase{
				"Version %d was saved to call version %d of %s, which had been published.",
				"因 %[3]s 发布了第 %[2]d 版，保存了调用它的第 %[1]d 版。",
			},
				f.Number, f.Cause.Version, f.Cause.DefinitionID)
		case f.RevertedFrom > 0:
			return t.say(phrase{"%s saved a copy of version %d as version %d.", "%s 将第 %d 版复制为第 %d 版。"}, t.actor(),
				f.RevertedFrom, f.Number)
		}
		return t.say(phrase{"%s saved version %d as a draft.", "%s 保存了第 %d 版草稿。"}, t.actor(), f.Number)
	case *events.CallsPinned:
		return t.say(phrase{"The calls of version %d were pinned.", "第 %d 版的子流程版本已固定。"}, f.Version).minor()
	case *events.Published:
		return t.say(phrase{"%s published version %d.", "%s 发布了第 %d 版。"}, t.actor(), f.Version)
	case *events.ConsumersUpdated:
		line := t.say(phrase{"Consumers moved to version %d: %d; left alone: %d.", "已改用第 %d 版的调用方：%d 个；未改动：%d 个。"},
			f.Version, f.Updated, f.LeftAlone)
		line.Minor = f.Updated+f.LeftAlone == 0
		return line
	case *events.VersionRetracted:
		return t.say(phrase{"Version %d went offline for a newer one.", "第 %d 版被新版本取代而下线。"}, f.Version)
	case *events.Retracted:
		return t.say(phrase{"%s took version %d offline.", "%s 下线了第 %d 版。"}, t.actor(), f.Version)
	case *events.DefinitionSuspended:
		return t.say(phrase{"%s stopped new starts.", "%s 停用了该定义，不能再发起。"}, t.actor())
	case *events.DefinitionActivated:
		return t.say(phrase{"%s allowed starts again.", "%s 重新启用了该定义。"}, t.actor())
	case *events.VersionDeleted:
		return t.say(phrase{"%s deleted version %d.", "%s 删除了第 %d 版。"}, t.actor(), f.Version)
	case *events.DefinitionDeleted:
		return t.say(phrase{"%s deleted the definition.", "%s 删除了流程定义。"}, t.actor())
	}
	return Line{}
}
