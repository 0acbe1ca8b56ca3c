package flowledger.delegates;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.el.PropertyNotFoundException;

/**
 * Injects a task's fields. What is injected knows only its name, and looks the rest up in the job
 * that asks, so one bean can serve several tasks at once.
 */
final class Fields {
  private static final Set<String> EXPRESSIONS =
      Set.of(
          "org.activiti.engine.delegate.Expression",
          "org.flowable.common.engine.api.delegate.Expression");

  private Fields() {}

  static void inject(Object target, Run run) throws ReflectiveOperationException {
    for (String name : run.job.inputs().asMap().keySet()) {
      if (!throughSetter(target, name)) {
        throughField(target, name);
      }
    }
  }

  private static boolean throughSetter(Object target, String name)
      throws ReflectiveOperationException {
    for (Method setter : target.getClass().getMethods()) {
      if (setter.getName().equalsIgnoreCase("set" + name)
          && setter.getParameterCount() == 1
          && isExpression(setter.getParameterTypes()[0])) {
        setter.setAccessible(true);
        setter.invoke(target, expression(setter.getParameterTypes()[0], name));
        return true;
      }
    }
    return false;
  }

  private static void throughField(Object target, String name) throws IllegalAccessException {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (var field : type.getDeclaredFields()) {
        if (field.getName().equals(name) && isExpression(field.getType())) {
          field.setAccessible(true);
          field.set(target, expression(field.getType(), name));
          return;
        }
      }
    }
  }

  /** Also takes the engines' subtypes, such as {@code FixedValue}, so as to refuse them by name. */
  private static boolean isExpression(Class<?> type) {
    return EXPRESSIONS.contains(type.getName())
        || Arrays.stream(type.getInterfaces()).anyMatch(Fields::isExpression);
  }

  private static Object expression(Class<?> type, String name) {
    if (!type.isInterface()) {
      throw new UnsupportedOperationException(
          "the field \""
              + name
              + "\" is a "
              + type.getName()
              + ", one of the engine's internals; declare it as an Expression");
    }
    return Facade.of(
        type,
        (method, arguments) -> {
          Run run = runOf(name, arguments);
          Object input = run.job.inputs().asMap().get(name);
          // Only what the file has is evaluated. An input's value can be anyone's text.
          Optional<String> written = run.file().fieldExpression(run, name);
          return switch (method.getName()) {
            case "getValue" ->
                written.isPresent() ? value(run, written.get(), input) : Scope.untyped(input);
            case "getExpressionText" -> written.orElse(Objects.toString(input, null));
            case "setValue" -> {
              new Expressions(run)
                  .assign(
                      written.orElseThrow(
                          () ->
                              Failures.unsupported(
                                  method, "the field \"" + name + "\" is fixed; use setVariable")),
                      arguments[0]);
              yield null;
            }
            default -> throw Failures.unsupported(method, "use getValue");
          };
        });
  }

  private static Object value(Run run, String written, Object input) {
    try {
      return new Expressions(run).evaluate(written);
    } catch (PropertyNotFoundException e) {
      if (input == null || written.equals(input)) {
        throw e;
      }
      return Scope.untyped(
          input); // The import has mapped the bean to an expression of the server's.
    }
  }

  private static Run runOf(String name, Object[] arguments) {
    for (Object argument : arguments) {
      if (Facade.behind(argument) instanceof VariableScope scope) {
        return scope.run;
      }
    }
    if (Run.current() == null) {
      throw new IllegalStateException(
          "the field \"" + name + "\" was used outside its job's thread; pass it the execution");
    }
    return Run.current();
  }
}
