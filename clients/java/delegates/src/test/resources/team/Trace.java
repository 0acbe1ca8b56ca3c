package team;

import org.activiti.engine.delegate.DelegateExecution;
import org.activiti.engine.delegate.ExecutionListener;

public class Trace implements ExecutionListener {
  @Override
  public void notify(DelegateExecution execution) {
    execution.setVariable(
        "trace",
        execution.getVariable("trace")
            + " "
            + execution.getEventName()
            + ":"
            + execution.getCurrentActivityId());
  }
}
