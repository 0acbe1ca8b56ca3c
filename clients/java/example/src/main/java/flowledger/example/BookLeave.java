package flowledger.example;

import java.util.HashMap;
import java.util.Map;
import org.activiti.engine.delegate.BpmnError;
import org.activiti.engine.delegate.DelegateExecution;
import org.activiti.engine.delegate.JavaDelegate;

/** A delegate, written for Activiti. It books once for each request, since a job may come twice. */
public class BookLeave implements JavaDelegate {
  private static final int DAYS_A_YEAR = 25;

  private final Map<String, Map<String, Integer>> bookings = new HashMap<>();

  @Override
  public synchronized void execute(DelegateExecution execution) {
    int days = (Integer) execution.getVariable("days");
    Map<String, Integer> booked =
        bookings.computeIfAbsent(
            (String) execution.getVariable("employee"), employee -> new HashMap<>());
    booked.remove(execution.getProcessInstanceId());
    int left = DAYS_A_YEAR - booked.values().stream().mapToInt(Integer::intValue).sum();
    if (days > left) {
      throw new BpmnError("TOO_FEW_DAYS", "only " + left + " days are left");
    }
    booked.put(execution.getProcessInstanceId(), days);
    execution.setVariable("daysLeft", left - days);
  }
}
