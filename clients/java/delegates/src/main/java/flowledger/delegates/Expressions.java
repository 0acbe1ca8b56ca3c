package flowledger.delegates;

import de.odysseus.el.ExpressionFactoryImpl;
import de.odysseus.el.util.SimpleContext;
import java.beans.FeatureDescriptor;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import javax.el.ArrayELResolver;
import javax.el.BeanELResolver;
import javax.el.CompositeELResolver;
import javax.el.ELContext;
import javax.el.ELResolver;
import javax.el.ExpressionFactory;
import javax.el.ListELResolver;
import javax.el.MapELResolver;
import javax.el.PropertyNotFoundException;
import javax.el.ValueExpression;

/** Evaluates JUEL, in which a name is the execution, the task, a variable or else a bean. */
final class Expressions extends ELResolver {
  private static final ExpressionFactory JUEL = new ExpressionFactoryImpl();
  private static final List<ELResolver> MEMBERS =
      List.of(
          new ArrayELResolver(), new ListELResolver(), new MapELResolver(), new BeanELResolver());

  private final Run run;
  private final SimpleContext context;

  Expressions(Run run) {
    this.run = run;
    CompositeELResolver resolvers = new CompositeELResolver();
    resolvers.add(this);
    MEMBERS.forEach(resolvers::add);
    context = new SimpleContext(resolvers);
    context.putContext(ExpressionFactory.class, JUEL);
  }

  Object evaluate(String text) {
    return parse(text).getValue(context);
  }

  /** Evaluates one that begins with a bean, which no variable may then stand in for. */
  Object evaluateOverBeans(String text, String bean) {
    context.setVariable(
        bean, JUEL.createValueExpression(run.application.beans().apply(bean), Object.class));
    return evaluate(text);
  }

  void assign(String text, Object value) {
    parse(text).setValue(context, value);
  }

  private ValueExpression parse(String text) {
    return JUEL.createValueExpression(context, text, Object.class);
  }

  @Override
  public Object getValue(ELContext asking, Object base, Object property) {
    if (base != null) {
      return null;
    }
    Object value = resolve((String) property);
    asking.setPropertyResolved(true);
    return value;
  }

  private Object resolve(String name) {
    if (name.equals("execution")) {
      return facade(
          new Execution(run),
          "org.flowable.engine.delegate.DelegateExecution",
          "org.activiti.engine.delegate.DelegateExecution");
    }
    if (name.equals("task") && run.isTaskListener()) {
      return facade(
          run.task,
          "org.flowable.task.service.delegate.DelegateTask",
          "org.activiti.engine.delegate.DelegateTask");
    }
    if (run.scope.has(name)) {
      return run.scope.get(name);
    }
    Object bean = run.application.beans().apply(name);
    if (bean == null) {
      boolean isService =
          name.matches("(runtime|task|history|repository|identity|form|management)Service");
      throw new PropertyNotFoundException(
          "there is no variable or bean \""
              + name
              + "\"; "
              + (isService
                  ? Failures.USE_THE_CLIENT
                  : "set the variable, or have Delegates.Builder.beans give the bean"));
    }
    return bean;
  }

  private Object facade(Facade.Methods methods, String... types) {
    Class<?> type =
        run.application
            .find(types)
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "the expression needs one of "
                            + List.of(types)
                            + "; put the engine's jar on the class path"));
    return Facade.of(type, methods);
  }

  @Override
  public void setValue(ELContext asking, Object base, Object property, Object value) {
    if (base == null) {
      run.scope.set((String) property, value);
      asking.setPropertyResolved(true);
    }
  }

  @Override
  public Class<?> getType(ELContext asking, Object base, Object property) {
    asking.setPropertyResolved(base == null);
    return Object.class;
  }

  @Override
  public boolean isReadOnly(ELContext asking, Object base, Object property) {
    asking.setPropertyResolved(base == null);
    return false;
  }

  @Override
  public Iterator<FeatureDescriptor> getFeatureDescriptors(ELContext asking, Object base) {
    return Collections.emptyIterator();
  }

  @Override
  public Class<?> getCommonPropertyType(ELContext asking, Object base) {
    return base == null ? String.class : null;
  }
}
