package team;

import java.math.BigDecimal;
import java.util.List;
import org.activiti.engine.delegate.DelegateExecution;
import org.activiti.engine.delegate.JavaDelegate;

/** Changes objects in place and sets no variable, which the engines notice. */
public class AmendOrder implements JavaDelegate {
  @Override
  @SuppressWarnings("unchecked")
  public void execute(DelegateExecution execution) {
    Order order = (Order) execution.getVariable("order");
    order.setPrice(order.getPrice().add(new BigDecimal("0.01")));
    ((List<String>) execution.getVariable("notes")).add("amended");
  }
}
