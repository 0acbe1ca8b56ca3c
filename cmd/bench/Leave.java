import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.activiti.engine.ProcessEngine;
import org.activiti.engine.impl.cfg.StandaloneProcessEngineConfiguration;

/**
 * The leave request on Activiti, or with its imports renamed on Flowable. It makes one measurement,
 * which system properties describe, and prints it as JSON.
 */
public final class Leave {
  private static final String FILE =
      """
      <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
          xmlns:a="http://activiti.org/bpmn" targetNamespace="bench">
        <process id="leave">
          <startEvent id="start"/>
          <sequenceFlow id="a" sourceRef="start" targetRef="manager"/>
          <userTask id="manager" a:candidateUsers="%s"/>
          <sequenceFlow id="b" sourceRef="manager" targetRef="hr"/>
          <userTask id="hr" a:candidateUsers="ana"/>
          <sequenceFlow id="c" sourceRef="hr" targetRef="end"/>
          <endEvent id="end"/>
        </process>
      </definitions>
      """;
  private static final Map<String, Object> REQUEST =
      Map.of(
          "employee", "e-2077",
          "from", "2026-03-02",
          "to", "2026-03-06",
          "reason", "moving house",
          "days", 5);
  private static final int CLIENTS = Integer.getInteger("clients");

  private final HikariDataSource pool = new HikariDataSource();
  private final ProcessEngine engine;

  private Leave() {
    pool.setJdbcUrl(System.getProperty("database"));
    pool.setUsername(System.getenv("PGUSER"));
    pool.setPassword(System.getenv("PGPASSWORD"));
    pool.setMaximumPoolSize(Integer.getInteger("pool"));
    pool.setAutoCommit(false);
    var settings = new StandaloneProcessEngineConfiguration();
    // Cheaper than the default, which takes a connection of its own, and than random ids.
    var ids = new AtomicLong(System.currentTimeMillis() * 1_000_000);
    settings.setIdGenerator(() -> Long.toString(ids.incrementAndGet()));
    settings.setDataSource(pool).setDatabaseSchemaUpdate("true");
    // VENDOR
    engine = settings.buildProcessEngine();
  }

  private void deploy(String manager) {
    var definitions = engine.getRepositoryService();
    definitions.createDeployment().addString("leave.bpmn", FILE.formatted(manager)).deploy();
  }

  /** Takes one request to its end. Neither command says which task it has opened. */
  private void request() {
    var tasks = engine.getTaskService();
    String id = engine.getRuntimeService().startProcessInstanceByKey("leave", REQUEST).getId();
    for (int approver = 0; approver < 2; approver++) {
      tasks.complete(tasks.createTaskQuery().processInstanceId(id).singleResult().getId());
    }
  }

  private static List<Long> inEachClient(Callable<List<Long>> client) throws Exception {
    List<Long> all = new ArrayList<>();
    var threads = Executors.newFixedThreadPool(CLIENTS);
    for (var result : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
      all.addAll(result.get());
    }
    Collections.sort(all);
    return all;
  }

  private static String load(Runnable one) throws Exception {
    long length = Long.getLong("duration");
    long begins = System.nanoTime() + Long.getLong("warmUp");
    List<Long> took =
        inEachClient(
            () -> {
              List<Long> own = new ArrayList<>();
              for (long began = System.nanoTime(); began < begins + length; ) {
                one.run();
                long now = System.nanoTime();
                if (now > begins && now < begins + length) {
                  own.add(now - began);
                }
                began = now;
              }
              return own;
            });
    long slow = took.get(took.size() * 99 / 100);
    return "{\"PerSecond\":%s,\"P99\":%s}".formatted(took.size() * 1e9 / length, slow);
  }

  private String fill() throws Exception {
    deploy("${manager}");
    var left = new AtomicLong(Integer.getInteger("count"));
    inEachClient(
        () -> {
          for (long i = left.decrementAndGet(); i >= 0; i = left.decrementAndGet()) {
            Map<String, Object> variables = new HashMap<>(REQUEST);
            variables.put("manager", "m" + i % Integer.getInteger("managers"));
            engine.getRuntimeService().startProcessInstanceByKey("leave", variables);
          }
          return List.of();
        });
    return "{}";
  }

  private void readInbox() {
    var query = engine.getTaskService().createTaskQuery().taskCandidateOrAssigned("m7");
    query.taskCandidateGroupIn(new ArrayList<>(List.of("managers")));
    int shown = query.orderByTaskCreateTime().desc().listPage(0, 50).size();
    if (shown == 0 || query.count() < shown) {
      throw new IllegalStateException("the inbox is empty");
    }
  }

  private static String idle() throws Exception {
    long ready = System.currentTimeMillis() * 1_000_000 - Long.getLong("spawned");
    Thread.sleep(Long.getLong("duration") / 1_000_000);
    String status = Files.readString(Path.of("/proc/self/status"));
    return "{\"Ready\":%s,\"IdleMiB\":%s,\"OwnMiB\":%s}"
        .formatted(ready, mebibytes(status, "VmRSS"), mebibytes(status, "RssAnon"));
  }

  private static long mebibytes(String status, String figure) {
    return Long.parseLong(status.replaceAll("(?s).*" + figure + ":\\s*(\\d+).*", "$1")) >> 10;
  }

  private String measure(String task) throws Exception {
    return switch (task) {
      case "idle" -> idle();
      case "fill" -> fill();
      case "inbox" -> load(this::readInbox);
      default -> {
        deploy("ana");
        yield load(this::request);
      }
    };
  }

  /** Ends the process, whose threads are not daemons. */
  public static void main(String[] arguments) {
    try {
      System.out.println(new Leave().measure(System.getProperty("task")));
      System.exit(0);
    } catch (Exception failure) {
      failure.printStackTrace();
      System.exit(1);
    }
  }
}
