package flowledger.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import flowledger.testserver.TestServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** These mostly wait for leases, so they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
class WorkerTest {
  private static final Duration LEASE = Duration.ofSeconds(4);

  private final Flowledger admin = Fixtures.ADMIN;
  private final String type = Fixtures.deploy("job.bpmn");
  private final List<Worker> workers = new ArrayList<>();
  private final CountDownLatch entered = new CountDownLatch(1);
  private final CountDownLatch mayLeave = new CountDownLatch(1);
  private final CountDownLatch interrupted = new CountDownLatch(1);

  @AfterEach
  void stopWorkers() {
    workers.forEach(worker -> worker.stop(Duration.ZERO));
  }

  @Test
  void aResultIsMerged() {
    Flowledger payer = Flowledger.connect(TestServer.url(), TestServer.token("payer", "worker"));
    run(
        payer
            .worker()
            .handle(
                admin.jobTypes(type),
                job ->
                    Map.of(
                        "doubled",
                        job.inputs()
                            .get("amount", BigDecimal.class)
                            .multiply(BigDecimal.valueOf(2)))));
    assertEquals(
        new BigDecimal("0.2"),
        Fixtures.completed(start()).variables().get("doubled", BigDecimal.class));
  }

  @Test
  void aBusinessErrorIsCaughtByItsCode() {
    run(
        admin
            .worker()
            .handle(
                type,
                job -> {
                  throw new BusinessError("NO_FUNDS", null);
                }));
    assertEquals(
        "chase",
        Fixtures.await(start(), now -> !now.workItems().isEmpty()).workItems().get(0).node());
  }

  @Test
  void anyOtherFailureEndsInAnIncidentThatCanBeRetried() {
    AtomicInteger calls = new AtomicInteger();
    run(
        admin
            .worker()
            .handle(
                type,
                job ->
                    switch (calls.incrementAndGet()) {
                      case 1 -> throw new NoClassDefFoundError("Bank" + "😀".repeat(100_000));
                      case 2 -> Map.of("huge", "x".repeat(300_000));
                      case 3 -> Map.of("odd", new Object());
                      default -> null;
                    }));
    Instance instance = start();
    for (String cause :
        List.of("NoClassDefFoundError: Bank", "too_large", "cannot be stored as JSON")) {
      String message =
          Fixtures.await(instance, now -> !now.incidents().isEmpty()).incidents().get(0).message();
      assertTrue(message.contains(cause), message);
      admin.retry(instance.id());
    }
    assertEquals(List.of(), Fixtures.completed(instance).incidents());
  }

  @Test
  void aJobOutlastsItsFirstLease() throws IOException {
    AtomicInteger renewals = new AtomicInteger();
    AtomicInteger calls = new AtomicInteger();
    try (Relay relay =
        new Relay(
            (path, answer) -> {
              if (path.endsWith("/renew") && renewals.incrementAndGet() == 4) {
                mayLeave.countDown();
              }
              return answer;
            })) {
      run(
          relay
              .client()
              .build()
              .worker()
              .lease(LEASE)
              .handle(
                  type,
                  job -> {
                    calls.incrementAndGet();
                    return block(job);
                  }));
      Fixtures.completed(start());
    }
    assertEquals(1, calls.get());
  }

  @Test
  void aHandlerIsInterruptedWhenItsLeaseIsLost() throws InterruptedException {
    run(admin.worker().lease(LEASE).handle(type, this::block));
    Instance instance = start();
    entered.await();
    admin.cancel(instance.id(), null);
    assertTrue(interrupted.await(30, TimeUnit.SECONDS));
  }

  @Test
  void typesShareTheThreadsAndAnIdleOneTakesNone() throws InterruptedException {
    String other = Fixtures.deploy("job.bpmn");
    List<Instance> instances = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      instances.addAll(List.of(start(), admin.start(Start.of(other))));
    }
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    CountDownLatch full = new CountDownLatch(3);
    run(
        admin
            .worker()
            .concurrency(3)
            .handle(
                List.of("idle1", "idle2", "idle3", type, other),
                job -> {
                  threads.add(Thread.currentThread());
                  full.countDown();
                  return block(job);
                }));
    full.await();
    mayLeave.countDown();
    instances.forEach(Fixtures::completed);
    assertEquals(3, threads.size());
  }

  @Test
  void stoppingWaitsForTheJobsUnderWay() throws InterruptedException {
    Worker worker =
        run(
            admin
                .worker()
                .name("stopping")
                .handle(
                    type,
                    job -> {
                      entered.countDown();
                      // The poll ends once stopping has begun.
                      for (Thread thread : Thread.getAllStackTraces().keySet()) {
                        if (thread.getName().startsWith("flowledger-stopping-poll")) {
                          thread.join();
                        }
                      }
                      return null;
                    }));
    Instance instance = start();
    entered.await();
    assertTrue(worker.stop(Duration.ofSeconds(30)));
    assertEquals(Instance.Status.COMPLETED, admin.instance(instance.id()).status());
  }

  @Test
  void aJobThatOutlastsTheGraceUsesUpNoAttempt() throws InterruptedException {
    Worker worker = run(admin.worker().lease(LEASE).handle(type, this::block));
    Instance instance = start();
    entered.await();
    assertFalse(worker.stop(Duration.ZERO));
    interrupted.await();
    run(admin.worker().handle(type, job -> Map.of("attempt", job.attempt())));
    assertEquals(1, Fixtures.completed(instance).variables().get("attempt", Integer.class));
  }

  @Test
  void anOutageIsOutlasted() throws IOException {
    Set<String> seen = ConcurrentHashMap.newKeySet();
    CompletableFuture<String> repeat = new CompletableFuture<>();
    Instance instance = start();
    try (Relay relay =
        new Relay(
            (path, answer) -> {
              if (!path.endsWith("/renew") && seen.add(path)) {
                return null;
              }
              if (path.endsWith("/complete")) {
                repeat.complete(answer);
              }
              return answer;
            })) {
      run(relay.client().build().worker().lease(LEASE).handle(type, job -> null));
      assertTrue(
          repeat.join().contains(instance.id()) && repeat.join().contains("completed"),
          repeat.join());
    }
  }

  @Test
  void aWorkerThatMayNotWorkStopsAndSaysWhy() {
    Flowledger blind = Flowledger.connect(TestServer.url(), TestServer.token("blind", "worker"));
    Worker worker = run(blind.worker().withVariables().handle(type, job -> null));
    assertEquals("forbidden", assertThrows(FlowledgerException.class, worker::await).code());
  }

  private Instance start() {
    return admin.start(Start.of(type).withVariables(Map.of("amount", new BigDecimal("0.10"))));
  }

  private Worker run(Worker.Builder builder) {
    Worker worker = builder.start();
    workers.add(worker);
    return worker;
  }

  private Map<String, ?> block(Job job) throws InterruptedException {
    entered.countDown();
    try {
      mayLeave.await();
      return Map.of();
    } catch (InterruptedException e) {
      interrupted.countDown();
      throw e;
    }
  }
}
