package team;

import org.activiti.engine.delegate.DelegateExecution;
import org.activiti.engine.delegate.JavaDelegate;

public class Count implements JavaDelegate {
  @Override
  public void execute(DelegateExecution execution) {
    execution.setVariable(
        "run" + execution.getVariableLocal("loopCounter"),
        execution.getVariable("name") + " of " + execution.getVariable("nrOfInstances"));
  }
}
