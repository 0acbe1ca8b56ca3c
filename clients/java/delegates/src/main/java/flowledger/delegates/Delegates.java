package flowledger.delegates;

import com.fasterxml.jackson.core.type.TypeReference;
import flowledger.client.Flowledger;
import flowledger.client.Job;
import flowledger.client.JobHandler;
import flowledger.client.Variables;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Does the jobs of imported BPMN with the classes and beans that Activiti or Flowable ran. The
 * engine's jar is the application's own, and only its interfaces are used.
 *
 * <pre>{@code
 * Delegates delegates = Delegates.builder(client).beans(beans::get).build();
 * client.worker().withVariables().handle(client.jobTypes("order"), delegates).start();
 * }</pre>
 */
public final class Delegates implements JobHandler {
  private final Application application;

  private Delegates(Application application) {
    this.application = application;
  }

  /** Begins one that reads definitions and instances through a client with the role auditor. */
  public static Builder builder(Flowledger client) {
    return new Builder(client);
  }

  /**
   * Gives a stand-in for one of the engine's services, so that a bean which is wired to it can
   * still be made. Each of its methods fails and says why.
   */
  public static <T> T unavailable(Class<T> service) {
    return Facade.of(
        service,
        (method, arguments) -> {
          throw Failures.unsupported(method, Failures.USE_THE_CLIENT);
        });
  }

  @Override
  public Map<String, ?> handle(Job job) throws Exception {
    if (job.definitionId() == null) {
      throw new IllegalStateException(
          "the job came without its variables; call withVariables() on the worker's builder");
    }
    Run run = new Run(application, job);
    try {
      return run.perform();
    } catch (Exception e) {
      throw Failures.explain(e, run);
    } catch (LinkageError e) {
      throw new IllegalStateException(
          "the code for \""
              + job.type()
              + "\" cannot be loaded ("
              + e
              + "); put the engine's jar and those that it names on the class path",
          e);
    }
  }

  /** What the application's code needs around it. */
  public static final class Builder {
    private final Flowledger client;
    private final Map<String, Function<Variables, Object>> readers = new HashMap<>();
    private Function<String, Object> beans = name -> null;
    private ClassLoader loader =
        Objects.requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), Delegates.class.getClassLoader());

    private Builder(Flowledger client) {
      this.client = Objects.requireNonNull(client);
    }

    /** Sets how a bean is found by its name. The function gives null if there is none. */
    public Builder beans(Function<String, Object> beans) {
      this.beans = Objects.requireNonNull(beans);
      return this;
    }

    /**
     * Says which Java type the variables of a name have, since JSON does not. Otherwise code gets
     * an Integer (a Long if that is too small), Double, String, Boolean, ArrayList or
     * LinkedHashMap.
     */
    public Builder variable(String name, Class<?> type) {
      readers.put(name, variables -> variables.get(name, type));
      return this;
    }

    /** Says which generic type the variables of a name have. */
    public Builder variable(String name, TypeReference<?> type) {
      readers.put(name, variables -> variables.get(name, type));
      return this;
    }

    /** Sets where classes are found. The default is this thread's context class loader. */
    public Builder classLoader(ClassLoader loader) {
      this.loader = Objects.requireNonNull(loader);
      return this;
    }

    /** Gives the handler, which is safe to share. */
    public Delegates build() {
      return new Delegates(
          new Application(client, beans, Map.copyOf(readers), loader, new ConcurrentHashMap<>()));
    }
  }
}
