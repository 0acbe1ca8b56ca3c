package team;

import java.util.Date;
import org.activiti.engine.delegate.BpmnError;
import org.activiti.engine.delegate.DelegateExecution;
import org.activiti.engine.delegate.DelegateTask;

public class Pricing {
  public long total(long days, DelegateExecution execution) {
    execution.setVariable("pricedAt", execution.getCurrentActivityId());
    return days * 100;
  }

  public boolean isLarge(int total) {
    return total > 500;
  }

  public String approver(Date from) {
    return "boss" + from.toInstant().toString().substring(0, 4);
  }

  public void note(DelegateTask task) {
    task.setVariable("noted", task.getName());
  }

  public void refuse() {
    throw new BpmnError("REFUSED");
  }
}
