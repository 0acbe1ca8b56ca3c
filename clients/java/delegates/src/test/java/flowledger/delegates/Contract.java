package flowledger.delegates;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.type.TypeReference;
import flowledger.client.DeployOption;
import flowledger.client.Finish;
import flowledger.client.Flowledger;
import flowledger.client.Instance;
import flowledger.client.Start;
import flowledger.client.WorkItem;
import flowledger.client.Worker;
import flowledger.testserver.TestServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds for the code of every engine. Each engine has a tenant of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Contract {
  private static final String TYPED = "${pricing.refuse()}";

  private final String engine;
  private final String version;
  private final String tenant;
  private final Flowledger client;
  private Worker worker;

  Contract(String engine, String version) {
    this.engine = engine;
    this.version = version;
    tenant = engine + version.charAt(0);
    client = Flowledger.builder(TestServer.url(), TestServer.TOKEN).tenant(tenant).build();
  }

  @BeforeAll
  void startWorker() throws IOException, ReflectiveOperationException {
    ClassLoader team = Team.compile(engine, version);
    Class<?> service = team.loadClass("org." + engine + ".engine.RuntimeService");
    Object copy = team.loadClass("team.Copy").getConstructor().newInstance();
    Map<String, Object> beans =
        Map.of(
            "copy",
            copy,
            "registry",
            Map.of("copier", copy),
            "pricing",
            team.loadClass("team.Pricing").getConstructor().newInstance(),
            "trouble",
            team.loadClass("team.Trouble")
                .getConstructor(service)
                .newInstance(Delegates.unavailable(service)));
    Delegates delegates =
        Delegates.builder(client)
            .classLoader(team)
            .beans(beans::get)
            .variable("customer", Long.class)
            .variable("from", Date.class)
            .variable("order", team.loadClass("team.Order"))
            .variable("notes", new TypeReference<List<String>>() {})
            .build();
    Set<String> types = new HashSet<>();
    for (String id :
        List.of("variables", "fields", "beans", "listeners", "trouble", "misfits", "undo")) {
      client.deploy(
          Files.readAllBytes(Path.of("src", "test", "resources", id + ".bpmn")),
          DeployOption.LISTENERS);
      types.addAll(client.jobTypes(id));
    }
    worker = client.worker().withVariables().handle(types, delegates).start();
  }

  @AfterAll
  void stopWorker() {
    worker.close();
  }

  @Test
  void variablesHaveTheTypesThatTheCodeExpects() {
    Map<String, Object> after =
        rested(
                start(
                    "variables",
                    Map.of("rate", 1.5, "customer", 42, "draft", true, "notes", List.of("new"))))
            .variables()
            .asMap();
    assertEquals(Map.of("item", "K-1/42", "price", new BigDecimal("10.51")), after.get("order"));
    assertEquals(
        Instant.parse("2026-03-08T00:00:00Z"),
        OffsetDateTime.parse((String) after.get("until")).toInstant());
    assertEquals("2026-03-01", after.get("from"), "what was only read is not written back");
    assertEquals(
        List.of("variables/take", 1L, false),
        List.of(after.get("where"), after.get("weeks"), after.get("sawDraft")));
    assertNull(after.get("draft"));
    assertEquals(
        List.of("new of 2", "amended of 2"), List.of(after.get("run0"), after.get("run1")));
  }

  @Test
  void fieldsAreEvaluatedButWhatAPersonTypedIsNot() {
    List<Instance> together = Stream.generate(() -> start("fields", Map.of())).limit(4).toList();
    for (Instance instance : together) {
      Map<String, Object> after = rested(instance).variables().asMap();
      assertEquals(
          List.of("Dear ${name}", TYPED, "To boss2026", 8L),
          Stream.of("fixed", "echoed", "called", "nested").map(after::get).toList());
    }
  }

  @Test
  void beansGiveResultsRoutesAndAssignees() {
    Instance large = rested(start("beans", Map.of()));
    assertEquals(700, large.variables().get("total", Integer.class));
    assertEquals("price", large.variables().get("pricedAt", String.class));
    assertEquals("boss2026", large.workItems().get(0).assignee());
    assertEquals(Instance.Status.COMPLETED, rested(start("beans", Map.of("days", 1))).status());
  }

  @Test
  void listenersNameThePeopleAndSeeWhoFinished() {
    WorkItem review = rested(start("listeners", Map.of("trace", ">"))).workItems().get(0);
    assertEquals(List.of("team-7"), review.candidates().groupIds());
    assertEquals(List.of("ana", "ben"), review.candidates().userIds());
    Map<String, Object> after =
        rested(client.as("ben").finish(review.id(), Finish.approve())).variables().asMap();
    assertEquals(
        List.of("> start:review end:review take:review", "ben at review", "Review"),
        Stream.of("trace", "approver", "noted").map(after::get).toList());
  }

  @Test
  void aCompensationHandlerHasItsOwnFields() {
    Map<String, Object> after = rested(start("undo", Map.of())).variables().asMap();
    assertEquals(List.of(7L, 70L), Stream.of("booked", "refunded").map(after::get).toList());
  }

  @Test
  void aBpmnErrorOfADelegateOrABeanIsCaught() {
    Instance caught = rested(start("trouble", Map.of("trouble", "error")));
    assertEquals(List.of("apologise"), caught.active());
    assertEquals("closed", caught.variables().get("why", String.class));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          long    | variable("days", java.lang.Long.class)
          date    | variable("born", java.util.Date.class)
          pojo    | variable("basket", team.Order.class)
          local   | setVariableLocal is not offered by Flowledger: a job has ordinary variables only
          parent  | DelegateExecution.getParentId is not offered
          service | RuntimeService.deleteProcessInstance is not offered
          context | use the Flowledger client instead
          other   | IllegalStateException: the bank is closed
          """)
  void aFailureNamesItsCauseAndCure(String trouble, String words) {
    Instance stuck =
        await(
            start("trouble", Map.of("trouble", trouble, "basket", Map.of("item", "pen"))),
            now -> !now.incidents().isEmpty());
    String message = stuck.incidents().get(0).message();
    assertTrue(message.contains(words), message);
  }

  @Test
  void whatCannotRunSaysWhy() {
    Map<String, String> words =
        Map.of(
            "missing",
            "no class or bean \"team.Gone\"",
            "absent",
            "no class or bean \"absent\"",
            "misfit",
            "team.Order cannot be run here",
            "service",
            "use the Flowledger client",
            "argument",
            "variable(\"born\", java.util.Date.class)",
            "script",
            "is a script");
    for (Instance.Incident incident :
        await(start("misfits", Map.of()), now -> now.incidents().size() == words.size())
            .incidents()) {
      assertTrue(incident.message().contains(words.get(incident.node())), incident.toString());
    }
  }

  private Instance start(String definition, Map<String, Object> more) {
    Map<String, Object> variables =
        new HashMap<>(
            Map.of("days", 7, "from", "2026-03-01", "born", "1990-05-17", "comment", TYPED));
    variables.putAll(more);
    return client.start(Start.of(definition).withBusinessKey("K-1").withVariables(variables));
  }

  private Instance rested(Instance instance) {
    return await(
        instance, now -> now.status() != Instance.Status.RUNNING || !now.workItems().isEmpty());
  }

  private Instance await(Instance instance, Predicate<Instance> condition) {
    TestServer.await(tenant, () -> condition.test(client.instance(instance.id())));
    return client.instance(instance.id());
  }
}
