package team;

import java.math.BigDecimal;
import java.util.Date;
import java.util.Map;
import org.activiti.engine.delegate.DelegateExecution;
import org.activiti.engine.delegate.JavaDelegate;

public class TakeOrder implements JavaDelegate {
  @Override
  public void execute(DelegateExecution execution) {
    int days = (Integer) execution.getVariable("days");
    double rate = (Double) execution.getVariable("rate");
    long customer = (Long) execution.getVariable("customer");
    Date from = (Date) execution.getVariable("from");
    Order order = new Order();
    order.setItem(execution.getProcessInstanceBusinessKey() + "/" + customer);
    order.setPrice(BigDecimal.valueOf(days * rate));
    execution.setVariable("order", order);
    execution.setVariables(
        Map.of(
            "until",
            new Date(from.getTime() + days * 86_400_000L),
            "where",
            execution.getProcessDefinitionId().split(":")[0]
                + "/"
                + execution.getCurrentActivityId()));
    execution.setVariable("weeks", execution.getVariable("days", Long.class) / 7);
    execution.removeVariable("draft");
    execution.setVariable(
        "sawDraft",
        execution.hasVariable("draft") || execution.getVariables().containsKey("draft"));
  }
}
