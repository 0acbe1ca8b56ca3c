import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.activiti.bpmn.model.FlowElement;
import org.activiti.bpmn.model.ImplementationType;
import org.activiti.bpmn.model.Process;
import org.activiti.bpmn.model.ServiceTask;
import org.activiti.bpmn.model.UserTask;
import org.activiti.engine.ProcessEngine;
import org.activiti.engine.delegate.BpmnError;
import org.activiti.engine.delegate.JavaDelegate;
import org.activiti.engine.impl.EventSubscriptionQueryImpl;
import org.activiti.engine.impl.bpmn.parser.BpmnParse;
import org.activiti.engine.impl.bpmn.parser.handler.AbstractBpmnParseHandler;
import org.activiti.engine.impl.cfg.StandaloneInMemProcessEngineConfiguration;
import org.activiti.engine.impl.identity.Authentication;
import org.activiti.engine.impl.persistence.entity.EventSubscriptionEntity;
import org.activiti.engine.runtime.Job;
import org.activiti.engine.task.IdentityLink;
import org.activiti.engine.task.Task;

/** Runs BPMN on Activiti. Each line of its input is an order, and gets one line as its answer. */
public final class Judge {
  /** What a service task does: set variables, or throw an error. */
  public record Work(Map<String, Object> variables, String error) {}

  /** One step. Which parts count depends on the verb. */
  public record Order(
      String verb,
      String source,
      String key,
      String name,
      String assignee,
      Map<String, Object> variables,
      Map<String, Work> work,
      long now) {}

  /** An open task. */
  public record Open(String node, String assignee, TreeSet<String> users, TreeSet<String> groups) {}

  /** Where the instance stands. The failure says why the order was rolled back. */
  public record Standing(
      List<Open> tasks,
      TreeSet<String> messages,
      long due,
      Map<String, Object> variables,
      boolean ended,
      String failure) {}

  private final StandaloneInMemProcessEngineConfiguration settings =
      new StandaloneInMemProcessEngineConfiguration();
  private final ProcessEngine engine;
  private Map<String, Work> work = Map.of();
  private String instance;

  private Judge() {
    JavaDelegate worker =
        execution -> {
          Work result = work.get(execution.getCurrentActivityId());
          if (result != null && result.error() != null) {
            throw new BpmnError(result.error());
          }
          if (result != null) {
            execution.setVariables(result.variables());
          }
        };
    settings.setBeans(Map.of("worker", worker));
    settings.setPreBpmnParseHandlers(List.of(new WithoutApplication()));
    engine = settings.buildProcessEngine();
  }

  /** Gives every service task to the worker, and takes out the listeners that are classes. */
  private static final class WithoutApplication extends AbstractBpmnParseHandler<Process> {
    @Override
    protected Class<Process> getHandledType() {
      return Process.class;
    }

    @Override
    protected void executeParse(BpmnParse parse, Process process) {
      process.getExecutionListeners().clear();
      for (FlowElement element : process.findFlowElementsOfType(FlowElement.class)) {
        element.getExecutionListeners().removeIf(l -> !l.getImplementation().contains("execution"));
        if (element instanceof UserTask task) {
          task.getTaskListeners().clear();
        }
        if (element instanceof ServiceTask task) {
          task.setType(null);
          task.getFieldExtensions().clear();
          task.setImplementationType(ImplementationType.IMPLEMENTATION_TYPE_DELEGATEEXPRESSION);
          task.setImplementation("${worker}");
        }
      }
    }
  }

  private void obey(Order order) {
    settings.getClock().setCurrentTime(new Date(order.now()));
    switch (order.verb()) {
      case "deploy" -> deploy(order.source());
      case "start" -> {
        work = order.work();
        Authentication.setAuthenticatedUserId("lin");
        instance = null;
        instance =
            engine
                .getRuntimeService()
                .startProcessInstanceByKey(order.key(), order.variables())
                .getId();
      }
      case "complete" -> complete(order);
      case "message" ->
          engine
              .getRuntimeService()
              .messageEventReceived(
                  order.name(), subscriptions(order.name()).get(0).getExecutionId());
      case "wait" -> fireTimers(order.now());
      default -> throw new IllegalArgumentException("there is no verb " + order.verb());
    }
  }

  private void deploy(String source) {
    instance = null;
    engine.getRepositoryService().createDeployment().addString("p.bpmn20.xml", source).deploy();
  }

  private void complete(Order order) {
    Task task =
        tasks().stream()
            .filter(open -> open.getTaskDefinitionKey().equals(order.name()))
            .filter(open -> Objects.toString(open.getAssignee(), "").equals(order.assignee()))
            .findFirst()
            .orElseThrow();
    engine.getTaskService().complete(task.getId(), order.variables());
  }

  private void fireTimers(long now) {
    for (Job timer = nextTimer(); timer != null && timer.getDuedate().getTime() <= now; ) {
      engine.getManagementService().moveTimerToExecutableJob(timer.getId());
      engine.getManagementService().executeJob(timer.getId());
      timer = nextTimer();
    }
  }

  /** Runs what is marked async, as the job executor would. */
  private void finishJobs() {
    var jobs = engine.getManagementService().createJobQuery().processInstanceId(instance);
    for (int round = 0; jobs.count() > 0; round++) {
      if (round == 200) {
        throw new IllegalStateException("its service tasks go round and round");
      }
      engine.getManagementService().executeJob(jobs.list().get(0).getId());
    }
    fireTimers(settings.getClock().getCurrentTime().getTime());
  }

  private Job nextTimer() {
    var timers = engine.getManagementService().createTimerJobQuery().processInstanceId(instance);
    return timers.list().stream().min(Comparator.comparing(Job::getDuedate)).orElse(null);
  }

  private List<Task> tasks() {
    return engine.getTaskService().createTaskQuery().processInstanceId(instance).list();
  }

  private List<EventSubscriptionEntity> subscriptions(String name) {
    var query = new EventSubscriptionQueryImpl(settings.getCommandExecutor());
    return query.processInstanceId(instance).eventType("message").list().stream()
        .filter(found -> name == null || found.getEventName().equals(name))
        .toList();
  }

  private Open describe(Task task) {
    Open open =
        new Open(task.getTaskDefinitionKey(), task.getAssignee(), new TreeSet<>(), new TreeSet<>());
    for (IdentityLink link : engine.getTaskService().getIdentityLinksForTask(task.getId())) {
      if (link.getType().equals("candidate") && link.getUserId() != null) {
        open.users().add(link.getUserId());
      } else if (link.getType().equals("candidate")) {
        open.groups().add(link.getGroupId());
      }
    }
    return open;
  }

  private Standing standing(String failure) {
    Map<String, Object> variables = new HashMap<>();
    TreeSet<String> messages = new TreeSet<>();
    if (instance == null) {
      return new Standing(List.of(), messages, 0, variables, false, failure);
    }
    var history = engine.getHistoryService().createHistoricVariableInstanceQuery();
    for (var variable : history.executionId(instance).list()) {
      variables.put(variable.getVariableName(), variable.getValue());
    }
    subscriptions(null).forEach(found -> messages.add(found.getEventName()));
    List<Open> open = new ArrayList<>(tasks().stream().map(this::describe).toList());
    Job timer = nextTimer();
    var running = engine.getRuntimeService().createProcessInstanceQuery();
    return new Standing(
        open,
        messages,
        timer == null ? 0 : timer.getDuedate().getTime(),
        variables,
        running.processInstanceId(instance).count() == 0,
        failure);
  }

  /** Answers until its input ends. */
  public static void main(String[] arguments) throws IOException {
    Judge judge = new Judge();
    ObjectMapper json = new ObjectMapper();
    var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String failure = null;
      try {
        judge.obey(json.readValue(line, Order.class));
        if (judge.instance != null) {
          judge.finishJobs();
        }
      } catch (RuntimeException refusal) {
        failure = refusal.toString();
      }
      System.out.writeBytes(json.writeValueAsBytes(judge.standing(failure)));
      System.out.println();
    }
    System.exit(0);
  }
}
