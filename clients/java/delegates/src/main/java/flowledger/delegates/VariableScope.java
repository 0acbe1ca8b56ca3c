package flowledger.delegates;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;

/** The methods that an execution and a task share. */
abstract class VariableScope implements Facade.Methods {
  final Run run;

  VariableScope(Run run) {
    this.run = run;
  }

  @Override
  public Object call(Method method, Object[] arguments) {
    Scope scope = run.scope;
    return switch (method.getName()) {
      case "getProcessInstanceId" -> run.job.instanceId();
      case "getProcessDefinitionId" -> run.processDefinitionId();
      case "getEventName" -> run.event();
      case "getVariable", "getVariableLocal" ->
          arguments.length > 1 && arguments[1] instanceof Class<?> type
              ? scope.get((String) arguments[0], type)
              : scope.get((String) arguments[0]);
      case "getVariables", "getVariablesLocal" ->
          scope.getAll(arguments.length == 0 ? scope.names() : (Collection<?>) arguments[0]);
      case "getVariableNames", "getVariableNamesLocal" -> scope.names();
      case "hasVariable", "hasVariableLocal" -> scope.has((String) arguments[0]);
      case "hasVariables", "hasVariablesLocal" -> !scope.names().isEmpty();
      default -> {
        change(method, arguments);
        yield null;
      }
    };
  }

  private void change(Method method, Object[] arguments) {
    Scope scope = run.scope;
    switch (method.getName()) {
      case "setVariable" -> scope.set((String) arguments[0], arguments[1]);
      case "setVariables" ->
          ((Map<?, ?>) arguments[0]).forEach((name, value) -> scope.set((String) name, value));
      case "removeVariable" -> scope.remove((String) arguments[0]);
      case "removeVariables" ->
          (arguments.length == 0 ? scope.names() : (Collection<?>) arguments[0])
              .forEach(name -> scope.remove((String) name));
      default ->
          throw Failures.unsupported(
              method,
              method.getName().contains("Variable")
                  ? "a job has ordinary variables only; use getVariable and setVariable"
                  : Failures.USE_THE_CLIENT);
    }
  }
}
