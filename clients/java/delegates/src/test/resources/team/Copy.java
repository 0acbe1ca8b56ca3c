package team;

import org.activiti.engine.delegate.DelegateExecution;
import org.activiti.engine.delegate.Expression;
import org.activiti.engine.delegate.JavaDelegate;

public class Copy implements JavaDelegate {
  private Expression value;
  private Expression destination;

  public void setTarget(Expression target) {
    destination = target;
  }

  @Override
  public void execute(DelegateExecution execution) {
    execution.setVariable((String) destination.getValue(execution), value.getValue(execution));
  }
}
