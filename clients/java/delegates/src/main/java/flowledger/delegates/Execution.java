package flowledger.delegates;

import java.lang.reflect.Method;

/** Stands for a {@code DelegateExecution}. */
final class Execution extends VariableScope {
  Execution(Run run) {
    super(run);
  }

  @Override
  public Object call(Method method, Object[] arguments) {
    return switch (method.getName()) {
      case "getId" -> run.job.instanceId();
      case "getRootProcessInstanceId" -> run.instance().rootId();
      case "getBusinessKey", "getProcessBusinessKey", "getProcessInstanceBusinessKey" ->
          run.job.businessKey();
      case "getCurrentActivityId" -> run.element();
      case "getCurrentActivityName" -> run.file().element(run.element()).name();
      default -> super.call(method, arguments);
    };
  }
}
