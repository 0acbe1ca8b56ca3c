package flowledger.delegates;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A delegate or a listener, with the method of the engine's interface by which it is called. */
record Target(Object object, Method method) {
  private static final List<String> DELEGATES =
      List.of(
          "org.activiti.engine.delegate.JavaDelegate", "org.flowable.engine.delegate.JavaDelegate");
  private static final List<String> EXECUTION_LISTENERS =
      List.of(
          "org.activiti.engine.delegate.ExecutionListener",
          "org.flowable.engine.delegate.ExecutionListener");
  private static final List<String> TASK_LISTENERS =
      List.of(
          "org.activiti.engine.delegate.TaskListener",
          "org.flowable.task.service.delegate.TaskListener");

  /** Finds what a job's type names. A class is made anew for each job, and only if it fits. */
  static Optional<Target> find(Run run) throws Exception {
    String name = run.job.type();
    Optional<Class<?>> named = run.application.find(name);
    if (named.isPresent()) {
      Method method = entry(run, named.get()).orElseThrow(() -> misfit(run, named.get()));
      return Optional.of(new Target(make(named.get()), method));
    }
    Object bean = bean(run, name);
    if (bean == null) {
      return Optional.empty();
    }
    Optional<Method> method = entry(run, bean.getClass());
    // The type of an expression's job is its element's id, which a bean may have by chance.
    if (method.isEmpty() && !run.job.inputs().asMap().containsKey("expression")) {
      throw misfit(run, bean.getClass());
    }
    return method.map(found -> new Target(bean, found));
  }

  void call(Run run) throws Exception {
    try {
      Fields.inject(object, run);
      Facade.Methods methods = run.isTaskListener() ? run.task : new Execution(run);
      method.invoke(object, Facade.of(method.getParameterTypes()[0], methods));
    } catch (InvocationTargetException e) {
      throw thrown(e);
    }
  }

  private static Object bean(Run run, String name) {
    Object bean = run.application.beans().apply(name);
    String root = name.split("[.\\[]", 2)[0];
    boolean isWorkedOut =
        bean == null
            && !root.equals(name)
            && !name.equals(run.job.node())
            && run.application.beans().apply(root) != null;
    return isWorkedOut ? new Expressions(run).evaluateOverBeans("${" + name + "}", root) : bean;
  }

  private static Optional<Method> entry(Run run, Class<?> type) {
    return interfaces(run).stream()
        .flatMap(name -> run.application.find(name).stream())
        .filter(known -> known.isAssignableFrom(type))
        .flatMap(known -> Arrays.stream(known.getMethods()))
        .filter(method -> Modifier.isAbstract(method.getModifiers()))
        .findFirst();
  }

  private static List<String> interfaces(Run run) {
    if (run.listener() == null) {
      return DELEGATES;
    }
    return run.isTaskListener()
        ? TASK_LISTENERS
        : Stream.concat(EXECUTION_LISTENERS.stream(), DELEGATES.stream()).toList();
  }

  private static Object make(Class<?> type) throws Exception {
    try {
      var constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (NoSuchMethodException | InstantiationException e) {
      throw new IllegalStateException(
          type.getName()
              + " is abstract, or has no constructor without parameters; make it a bean, and name"
              + " that in a delegateExpression",
          e);
    } catch (InvocationTargetException e) {
      throw thrown(e);
    }
  }

  private static Exception thrown(InvocationTargetException wrapper) {
    if (wrapper.getCause() instanceof Error error) {
      throw error;
    }
    return wrapper.getCause() instanceof Exception cause ? cause : wrapper;
  }

  private static RuntimeException misfit(Run run, Class<?> type) {
    return new UnsupportedOperationException(
        type.getName()
            + " cannot be run here, where nothing steers the engine from within; have it implement"
            + " one of "
            + interfaces(run));
  }
}
