package flowledger.delegates;

import flowledger.client.Instance;
import flowledger.client.Job;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** One job, on its way through the application's code. */
final class Run {
  /** How the importer's names begin for the variables that carry a job's answer to a node. */
  static final String ANSWER = "_answer";

  private static final ThreadLocal<Run> CURRENT = new ThreadLocal<>();

  final Application application;
  final Job job;
  final Scope scope;
  final Task task = new Task(this);
  private Instance instance;

  Run(Application application, Job job) {
    this.application = application;
    this.job = job;
    this.scope = new Scope(job, application.readers());
  }

  /** Gives the run of this thread, or null. */
  static Run current() {
    return CURRENT.get();
  }

  /** Runs the code, and gives the variables that it has changed. */
  Map<String, Object> perform() throws Exception {
    CURRENT.set(this);
    try {
      // A bean may be a delegate in one place and answer a condition in another.
      boolean isQuestion =
          listener() == null && Objects.toString(text("resultVariable"), "").startsWith(ANSWER);
      Optional<Target> target = isQuestion ? Optional.empty() : Target.find(this);
      if (target.isPresent()) {
        target.get().call(this);
      } else {
        evaluate();
      }
      if (isTaskListener() && "create".equals(event())) {
        scope.set(text("resultVariable"), task.assignment());
      }
      return scope.changes();
    } finally {
      CURRENT.remove();
    }
  }

  private void evaluate() {
    if (text("script") != null || text("scriptFormat") != null) {
      throw new UnsupportedOperationException(
          "\""
              + job.node()
              + "\" is a script, which this adapter does not run; give jobs of the type \""
              + job.type()
              + "\" a handler of their own");
    }
    String expression = text("expression");
    // A missing class may have a field of this name, whose value can be anyone's text.
    boolean namesClass = job.type().contains(".") && !job.type().equals(job.node());
    if (expression == null || namesClass || file().declaresField(this, "expression")) {
      throw new IllegalStateException(
          "there is no class or bean \""
              + job.type()
              + "\"; put the class on the class path, or have Delegates.Builder.beans give the"
              + " bean");
    }
    Object value = new Expressions(this).evaluate(expression);
    if (listener() == null && text("resultVariable") != null) {
      scope.set(text("resultVariable"), value);
    }
  }

  /** Gives the kind of listener that the job stands for, or null. */
  String listener() {
    return text("element") == null ? null : text("listener");
  }

  boolean isTaskListener() {
    return "taskListener".equals(listener());
  }

  String event() {
    return listener() == null ? null : text("event");
  }

  /** Gives the id in the file. A listener's job is at a node that the importer has added. */
  String element() {
    return listener() == null ? job.node() : text("element");
  }

  /** Reads the instance, the first time that something needs it. */
  synchronized Instance instance() {
    if (instance == null) {
      instance = application.client().instance(job.instanceId());
    }
    return instance;
  }

  BpmnFile file() {
    return application.fileOf(instance());
  }

  /** Has the engines' shape, since code often splits it at the colons. */
  String processDefinitionId() {
    return job.definitionId() + ":" + instance().version() + ":" + instance().versionId();
  }

  private String text(String input) {
    return job.inputs().asMap().get(input) instanceof String text ? text : null;
  }
}
