package flowledger.example;

import org.activiti.engine.delegate.DelegateTask;
import org.activiti.engine.delegate.Expression;
import org.activiti.engine.delegate.TaskListener;

/** A task listener with an injected field, written for Activiti. */
public class AssignManager implements TaskListener {
  private static final long serialVersionUID = 1L;

  private Expression manager;

  @Override
  public void notify(DelegateTask task) {
    task.setAssignee((String) manager.getValue(task));
  }
}
