package flowledger.delegates;

import flowledger.client.BusinessError;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.el.ELException;

/** Turns what the application's code throws into an error code, or a message with a cure. */
final class Failures {
  static final String USE_THE_CLIENT =
      "the engine's services and internals do not exist in a worker, so use the Flowledger client"
          + " instead";

  private static final Set<String> BPMN_ERRORS =
      Set.of("org.activiti.engine.delegate.BpmnError", "org.flowable.engine.delegate.BpmnError");
  private static final Pattern ENGINE =
      Pattern.compile(
          "org\\.(activiti|flowable)\\.[\\w.]*\\b(Context|CommandContextUtil|ProcessEngines?|DelegateHelper)\\b");

  /** The JVM's words for a failed cast, and JUEL's for an argument that does not fit. */
  private static final Pattern MISFIT =
      Pattern.compile("class (\\S+) (?:cannot be cast )?to (?:class|interface) (\\S+)");

  private static final int DEEPEST_CAUSE = 20;

  private Failures() {}

  static UnsupportedOperationException unsupported(Method method, String why) {
    return new UnsupportedOperationException(
        method.getDeclaringClass().getSimpleName()
            + "."
            + method.getName()
            + " is not offered by Flowledger: "
            + why);
  }

  static Exception explain(Exception failure, Run run) throws ReflectiveOperationException {
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
            .limit(DEEPEST_CAUSE)
            .toList();
    for (Throwable cause : causes) {
      if (cause instanceof BusinessError error) {
        return error;
      }
      if (isBpmnError(cause)) {
        return businessError(cause, run);
      }
    }
    Throwable root = causes.get(causes.size() - 1);
    if (reachesForEngine(root)) {
      return new UnsupportedOperationException(
          "the code reached for the engine (" + root + "); " + USE_THE_CLIENT, failure);
    }
    if (root instanceof ClassCastException || root instanceof ELException) {
      return wrongType(root, run).orElse(failure);
    }
    return failure;
  }

  private static boolean isBpmnError(Throwable thrown) {
    return Stream.<Class<?>>iterate(thrown.getClass(), Objects::nonNull, Class::getSuperclass)
        .anyMatch(type -> BPMN_ERRORS.contains(type.getName()));
  }

  private static BusinessError businessError(Throwable thrown, Run run)
      throws ReflectiveOperationException {
    String code = (String) thrown.getClass().getMethod("getErrorCode").invoke(thrown);
    return new BusinessError(code, thrown.getMessage(), run.scope.changes());
  }

  private static boolean reachesForEngine(Throwable root) {
    StackTraceElement[] trace = root.getStackTrace();
    String where = trace.length == 0 ? "" : trace[0].getClassName();
    return root instanceof NullPointerException
        && ENGINE.matcher(root.getMessage() + " " + where).find();
  }

  private static Optional<Exception> wrongType(Throwable root, Run run) {
    Matcher misfit = MISFIT.matcher(Objects.toString(root.getMessage(), ""));
    if (!misfit.find()) {
      return Optional.empty();
    }
    String given = misfit.group(1);
    List<String> plain = run.scope.guessed(value -> value.getClass().getName().equals(given));
    List<String> suspects =
        plain.isEmpty()
            ? run.scope.guessed(value -> value instanceof Collection || value instanceof Map)
            : plain;
    if (suspects.isEmpty()) {
      return Optional.empty();
    }
    String wanted = misfit.group(2).replace('$', '.');
    // A cast usually follows its read at once.
    String name = "\"" + suspects.get(suspects.size() - 1) + "\"";
    String type = plain.isEmpty() ? "new TypeReference<...>() {}" : wanted + ".class";
    return Optional.of(
        new IllegalStateException(
            "the code wanted a "
                + wanted
                + " and got a "
                + given
                + ", probably from "
                + suspects
                + ", since variables are JSON and keep no Java type; declare it with"
                + " Delegates.Builder.variable("
                + name
                + ", "
                + type
                + ")",
            root));
  }
}
