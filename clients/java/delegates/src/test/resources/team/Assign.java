package team;

import java.util.List;
import org.activiti.engine.delegate.DelegateTask;
import org.activiti.engine.delegate.Expression;
import org.activiti.engine.delegate.TaskListener;

public class Assign implements TaskListener {
  private Expression group;

  @Override
  public void notify(DelegateTask task) {
    if (task.getEventName().equals("create")) {
      task.addCandidateGroup((String) group.getValue(task));
      task.addCandidateUsers(List.of("ana", "ben"));
    } else {
      task.setVariable("approver", task.getAssignee() + " at " + task.getTaskDefinitionKey());
    }
  }
}
