package team;

import java.util.Date;
import org.activiti.engine.delegate.BpmnError;
import org.activiti.engine.delegate.DelegateExecution;
import org.activiti.engine.delegate.JavaDelegate;

public class Trouble implements JavaDelegate {
  private final org.activiti.engine.RuntimeService runtimeService;

  public Trouble(org.activiti.engine.RuntimeService runtimeService) {
    this.runtimeService = runtimeService;
  }

  @Override
  public void execute(DelegateExecution execution) {
    switch ((String) execution.getVariable("trouble")) {
      case "error" -> {
        execution.setVariable("why", "closed");
        throw new BpmnError("REFUSED", "not today");
      }
      case "long" -> execution.setVariable("next", (Long) execution.getVariable("days") + 1);
      case "date" -> ((Date) execution.getVariable("born")).getTime();
      case "pojo" -> ((Order) execution.getVariable("basket")).getItem();
      case "local" -> execution.setVariableLocal("x", 1);
      case "parent" -> execution.getParentId();
      case "service" -> runtimeService.deleteProcessInstance(execution.getProcessInstanceId(), "");
      case "context" ->
          org.activiti.engine.impl.context.Context.getProcessEngineConfiguration()
              .getRuntimeService();
      default -> throw new IllegalStateException("the bank is closed");
    }
  }
}
