import com.fasterxml.jackson.databind.ObjectMapper;
import com.zaxxer.hikari.HikariDataSource;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/**
 * Runs BPMN on another engine, one instance at a time. Each line of its input is an order, and gets
 * one line as its answer. It names none of the engine's types, so it compiles with each Vendor.
 */
public final class Judge {
  /** What a service task does: set variables, or throw an error. */
  public record Work(Map<String, Object> variables, String error) {}

  /** One step. Which parts count depends on the verb. With holds, async work is left undone. */
  public record Order(
      String verb,
      String source,
      String key,
      String name,
      String assignee,
      Map<String, Object> variables,
      Map<String, Work> work,
      boolean holds,
      long now) {}

  /** An open task. */
  public record Open(
      String id, String node, String assignee, TreeSet<String> users, TreeSet<String> groups) {}

  /** Where the instance stands, with its children. The failure says why the order was undone. */
  public record Standing(
      String id,
      List<Open> tasks,
      TreeSet<String> messages,
      long due,
      Map<String, Object> variables,
      boolean ended,
      String failure) {}

  private record Waiting(String id, String name, long due) {}

  private final HikariDataSource database = new HikariDataSource();
  private final Vendor vendor;
  private Map<String, Work> work = Map.of();
  private String instance;

  private Judge(String dialect, String address) {
    database.setJdbcUrl(address);
    database.setMinimumIdle(1);
    vendor = new Vendor(database, dialect, element -> work.get(element));
  }

  private void obey(Order order) throws SQLException {
    vendor.settings.getClock().setCurrentTime(new Date(order.now()));
    Vendor.actAs(order.assignee().isEmpty() ? "lin" : order.assignee());
    var runtime = vendor.engine.getRuntimeService();
    var tasks = vendor.engine.getTaskService();
    switch (order.verb()) {
      case "deploy" -> deploy(order.source());
      case "clear" -> clear();
      case "hire" -> vendor.hire(order.assignee(), order.name(), order.source(), order.key());
      case "start" -> start(order);
      case "complete" -> tasks.complete(taskOf(order), order.variables());
      case "comment" -> tasks.addComment(taskOf(order), instance, order.source());
      case "divide" -> {
        var part = tasks.newTask();
        part.setParentTaskId(taskOf(order));
        part.setAssignee("helper");
        tasks.saveTask(part);
      }
      case "claim" -> tasks.claim(order.key(), order.assignee());
      case "message" ->
          runtime.messageEventReceived(order.name(), subscription(order.name()).id());
      case "wait" -> fireTimers(order.now());
      case "set" -> runtime.setVariables(instance, Samples.named(order.name()));
      case "suspend" -> runtime.suspendProcessInstanceById(instance);
      case "cancel" -> runtime.deleteProcessInstance(instance, order.source());
      case "look" -> {
        // Every order is answered with how things stand.
      }
      default -> throw new IllegalArgumentException("there is no verb " + order.verb());
    }
    if (instance != null && !order.holds()) {
      finishJobs();
    }
  }

  private void deploy(String source) {
    instance = null;
    var definitions = vendor.engine.getRepositoryService();
    definitions.createDeployment().addString("p.bpmn20.xml", source).deploy();
  }

  private void clear() {
    instance = null;
    var definitions = vendor.engine.getRepositoryService();
    for (var deployment : definitions.createDeploymentQuery().list()) {
      definitions.deleteDeployment(deployment.getId(), true);
    }
  }

  private void start(Order order) {
    work = order.work();
    instance = null;
    var runtime = vendor.engine.getRuntimeService();
    instance =
        runtime.startProcessInstanceByKey(order.key(), order.name(), order.variables()).getId();
  }

  private String taskOf(Order order) throws SQLException {
    return tasks().stream()
        .filter(open -> open.node().equals(order.name()))
        .filter(open -> Objects.toString(open.assignee(), "").equals(order.assignee()))
        .findFirst()
        .orElseThrow()
        .id();
  }

  private void fireTimers(long now) throws SQLException {
    for (Waiting timer = nextTimer(); timer != null && timer.due() <= now; timer = nextTimer()) {
      vendor.fire(timer.id());
    }
  }

  /** Runs what is marked async, as the job executor would. */
  private void finishJobs() throws SQLException {
    String query =
        "SELECT ID_, NULL, NULL FROM ACT_RU_JOB WHERE TYPE_ = 'message' AND PROCESS_INSTANCE_ID_";
    int round = 0;
    for (List<Waiting> jobs = ofFamily(query); !jobs.isEmpty(); jobs = ofFamily(query)) {
      if (++round == 200) {
        throw new IllegalStateException("its service tasks go round and round");
      }
      vendor.engine.getManagementService().executeJob(jobs.get(0).id());
    }
    fireTimers(vendor.settings.getClock().getCurrentTime().getTime());
  }

  private List<Waiting> select(String query, String id) throws SQLException {
    List<Waiting> found = new ArrayList<>();
    try (var connection = database.getConnection();
        var statement = connection.prepareStatement(query + " = ?")) {
      statement.setString(1, id);
      for (var rows = statement.executeQuery(); rows.next(); ) {
        var due = rows.getTimestamp(3);
        found.add(
            new Waiting(rows.getString(1), rows.getString(2), due == null ? 0 : due.getTime()));
      }
    }
    return found;
  }

  /** Asks of the instance and all that it has called. The query ends with the column of ids. */
  private List<Waiting> ofFamily(String query) throws SQLException {
    String children =
        "SELECT c.ID_, NULL, NULL FROM ACT_RU_EXECUTION c, ACT_RU_EXECUTION p"
            + " WHERE c.SUPER_EXEC_ = p.ID_ AND p.PROC_INST_ID_";
    List<String> family = new ArrayList<>(List.of(instance));
    List<Waiting> found = new ArrayList<>();
    for (int i = 0; i < family.size(); i++) {
      found.addAll(select(query, family.get(i)));
      select(children, family.get(i)).forEach(child -> family.add(child.id()));
    }
    return found;
  }

  private Waiting nextTimer() throws SQLException {
    String query = "SELECT ID_, NULL, DUEDATE_ FROM %s WHERE TYPE_ = 'timer'";
    var timers = ofFamily(query.formatted(Vendor.TIMERS) + " AND PROCESS_INSTANCE_ID_");
    return timers.stream().min(Comparator.comparing(Waiting::due)).orElse(null);
  }

  private List<Waiting> subscriptions() throws SQLException {
    return select(
        "SELECT EXECUTION_ID_, EVENT_NAME_, NULL FROM ACT_RU_EVENT_SUBSCR"
            + " WHERE EVENT_TYPE_ = 'message' AND PROC_INST_ID_",
        instance);
  }

  private Waiting subscription(String name) throws SQLException {
    return subscriptions().stream().filter(s -> s.name().equals(name)).findFirst().orElseThrow();
  }

  private List<Open> tasks() throws SQLException {
    var service = vendor.engine.getTaskService();
    List<Open> all = new ArrayList<>();
    String query = "SELECT ID_, TASK_DEF_KEY_, NULL FROM ACT_RU_TASK WHERE PROC_INST_ID_";
    for (Waiting row : ofFamily(query)) {
      String assignee = service.createTaskQuery().taskId(row.id()).singleResult().getAssignee();
      Open open = new Open(row.id(), row.name(), assignee, new TreeSet<>(), new TreeSet<>());
      for (var link : service.getIdentityLinksForTask(row.id())) {
        if (link.getType().equals("candidate") && link.getUserId() != null) {
          open.users().add(link.getUserId());
        } else if (link.getType().equals("candidate")) {
          open.groups().add(link.getGroupId());
        }
      }
      all.add(open);
    }
    all.sort(Comparator.comparing(open -> open.node() + " " + open.assignee()));
    return all;
  }

  private Standing standing(String failure) throws SQLException {
    Map<String, Object> variables = new HashMap<>();
    TreeSet<String> messages = new TreeSet<>();
    if (instance == null) {
      return new Standing(null, List.of(), messages, 0, variables, false, failure);
    }
    var history = vendor.engine.getHistoryService().createHistoricVariableInstanceQuery();
    for (var variable : history.executionId(instance).list()) {
      if (!variable.getVariableName().startsWith(Samples.PREFIX)) {
        variables.put(variable.getVariableName(), variable.getValue());
      }
    }
    subscriptions().forEach(found -> messages.add(found.name()));
    Waiting timer = nextTimer();
    boolean ended =
        select("SELECT ID_, NULL, NULL FROM ACT_RU_EXECUTION WHERE ID_", instance).isEmpty();
    long due = timer == null ? 0 : timer.due();
    return new Standing(instance, tasks(), messages, due, variables, ended, failure);
  }

  /** Answers until its input ends. It takes the database's dialect and JDBC address. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Judge judge = new Judge(arguments[0], arguments[1]);
    ObjectMapper json = new ObjectMapper();
    var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String failure = null;
      try {
        judge.obey(json.readValue(line, Order.class));
      } catch (RuntimeException | StackOverflowError refusal) {
        failure = refusal.toString();
      }
      System.out.writeBytes(json.writeValueAsBytes(judge.standing(failure)));
      System.out.println();
    }
    System.exit(0);
  }
}
