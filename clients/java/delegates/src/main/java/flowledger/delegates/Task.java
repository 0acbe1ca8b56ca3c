package flowledger.delegates;

import flowledger.client.WorkItem;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.StreamSupport;

/** Stands for a {@code DelegateTask}, just before its work item opens or just after it is done. */
final class Task extends VariableScope {
  private final Set<String> users = new LinkedHashSet<>();
  private final Set<String> groups = new LinkedHashSet<>();
  private String assignee;

  /** What a create listener answers. */
  record Assignment(String assignee, Set<String> candidateUsers, Set<String> candidateGroups) {}

  Task(Run run) {
    super(run);
  }

  Assignment assignment() {
    return new Assignment(assignee, users, groups);
  }

  @Override
  public Object call(Method method, Object[] arguments) {
    return switch (method.getName()) {
      case "getId" -> finished(method).id();
      case "getExecutionId" -> run.job.instanceId();
      case "getExecution" -> Facade.of(method.getReturnType(), new Execution(run));
      case "getTaskDefinitionKey" -> run.element();
      case "getName" -> run.file().element(run.element()).name();
      case "getFormKey" -> evaluate(run.file().element(run.element()).formKey());
      case "getAssignee" -> assignee(method);
      case "getCreateTime" -> isNew() ? new Date() : Date.from(finished(method).createdAt());
      case "setAssignee",
          "addCandidateUser",
          "addCandidateUsers",
          "addCandidateGroup",
          "addCandidateGroups" -> {
        assign(method, arguments[0]);
        yield null;
      }
      case "setName",
          "setDescription",
          "setPriority",
          "setDueDate",
          "setOwner",
          "setCategory",
          "setFormKey" ->
          throw Failures.unsupported(
              method, "a listener can set only a task's people; set the rest in the model");
      default -> super.call(method, arguments);
    };
  }

  private void assign(Method method, Object value) {
    if (!isNew()) {
      throw Failures.unsupported(method, "the task is over; name its people in a create listener");
    }
    if (method.getName().equals("setAssignee")) {
      assignee = (String) value;
      return;
    }
    Set<String> candidates = method.getName().contains("User") ? users : groups;
    Collection<?> added =
        value instanceof Collection<?> several ? several : Collections.singleton(value);
    added.forEach(id -> candidates.add((String) id));
  }

  private String assignee(Method method) {
    if (assignee != null) {
      return assignee;
    }
    String drawn = run.file().element(run.element()).assignee();
    return isNew() || repeats() && drawn != null ? evaluate(drawn) : finished(method).by();
  }

  private WorkItem finished(Method method) {
    if (isNew()) {
      throw Failures.unsupported(
          method,
          "a create listener runs before the work item exists; use a webhook to hear of new items");
    }
    if (repeats()) {
      throw Failures.unsupported(
          method,
          "a job cannot tell which run of a multi-instance it follows; read the element variable");
    }
    return StreamSupport.stream(
            run.application.client().trail(run.job.instanceId()).spliterator(), false)
        .filter(visit -> visit.node().equals(run.element()))
        .flatMap(visit -> visit.workItems().stream())
        .filter(item -> item.status() == WorkItem.Status.FINISHED)
        .max(Comparator.comparing(WorkItem::closedAt))
        .orElseThrow(
            () ->
                Failures.unsupported(
                    method, "nobody has finished the task; check that it was not skipped"));
  }

  private boolean isNew() {
    return "create".equals(run.event());
  }

  private boolean repeats() {
    return run.scope.has("nrOfInstances");
  }

  private String evaluate(String drawn) {
    return drawn == null ? null : Objects.toString(new Expressions(run).evaluate(drawn), null);
  }
}
