package flowledger.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import flowledger.testserver.TestServer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class CallsTest {
  private final Flowledger admin = Fixtures.ADMIN;
  private final String expense = Fixtures.deploy("expense.bpmn");

  @Test
  void anApplicationTakesARequestThroughItsPeople() {
    Flowledger app = Flowledger.connect(TestServer.url(), TestServer.token("shop", "app"));
    Flowledger clerk = app.as("王 芳", "财务部");
    Flowledger chair = app.as("zoë", "staff", "board");
    Instance started =
        app.as("lin")
            .start(
                Start.of(expense)
                    .withId("a-" + expense)
                    .withName("Taxi")
                    .withBusinessKey("2026/17 é"));
    assertEquals(List.of("lin", "Taxi"), List.of(started.starter(), started.name()));

    WorkItem check = clerk.inbox(Query.all().definition(expense)).iterator().next();
    assertEquals(List.of("财务部"), check.candidates().groupIds());
    clerk.claim(check.id());
    assertEquals("王 芳", clerk.workItem(check.id()).assignee());
    clerk.release(check.id());
    assertEquals("", clerk.workItem(check.id()).assignee());
    WorkItem sign = clerk.finish(check.id(), Finish.approve().withComment("好")).workItems().get(0);
    assertEquals(
        "好", clerk.inbox(Query.all().done().definition(expense)).iterator().next().comment());

    WorkItem again = chair.returnTo(sign.id(), "check", "Look again").workItems().get(0);
    clerk.forward(again.id(), "omar", null);
    Flowledger omar = app.as("omar");
    sign =
        omar.finish(
                omar.inbox(Query.all().definition(expense)).iterator().next().id(),
                Finish.approve())
            .workItems()
            .get(0);
    assertEquals(List.of("payment"), chair.finish(sign.id(), Finish.approve()).active());

    Delivery delivery =
        admin.send(Message.toBusinessKey("2026/17 é", "paid").withVariables(Map.of("receipt", 7)));
    assertEquals(List.of(started.id()), delivery.delivered());
    assertEquals(7, Fixtures.completed(started).variables().get("receipt", Integer.class));
    List<String> deciders =
        Fixtures.all(admin.trail(started.id())).stream()
            .flatMap(visit -> visit.workItems().stream())
            .map(WorkItem::by)
            .filter(Objects::nonNull)
            .toList();
    assertTrue(deciders.containsAll(List.of("王 芳", "omar", "zoë")), deciders.toString());
  }

  @Test
  void anAdminManagesAnInstance() {
    String id = admin.start(Start.of(expense)).id();
    assertEquals(Instance.Status.SUSPENDED, admin.suspend(id).status());
    assertEquals(Instance.Status.RUNNING, admin.resume(id).status());
    assertEquals("late", admin.setVariables(id, Map.of("note", "late")).get("note", String.class));
    Comment comment = admin.comment(id, "Receipt?");
    assertEquals(List.of(comment), Fixtures.all(admin.comments(id)));
    assertEquals(Instance.Status.CANCELLED, admin.cancel(id, null).status());
  }

  @Test
  void anAddedSignerMayReject() {
    String item = admin.start(Start.of(expense)).workItems().get(0).id();
    admin.as("ana", "财务部").addSigner(item, "ben", "Yours too");
    WorkItem added = admin.as("ben").inbox(Query.all().definition(expense)).iterator().next();
    assertEquals(
        Instance.Status.REJECTED, admin.as("ben").finish(added.id(), Finish.reject()).status());
  }

  @Test
  void listsAreFilteredAndPaged() {
    Instant began = Instant.now().minusSeconds(60);
    for (int count = 1; count <= 7; count++) {
      admin
          .as("lin")
          .start(
              Start.of(expense)
                  .withBusinessKey("a&b=" + count + "+%")
                  .withVariables(Map.of("count", count)));
    }
    Query mine =
        Query.all()
            .definition(expense)
            .starter("lin")
            .from(began)
            .before(began.plusSeconds(600))
            .status(Instance.Status.RUNNING)
            .pageSize(2);
    Iterable<Instance> middle =
        admin.instances(mine.atLeast("count", 2).atMost("count", 6).sort("var.count"));
    assertEquals(
        List.of("a&b=2+%", "a&b=3+%", "a&b=4+%", "a&b=5+%", "a&b=6+%"),
        Fixtures.all(middle).stream().map(Instance::businessKey).toList());
    assertEquals(5, Fixtures.all(middle).size());
    assertEquals(1, Fixtures.all(admin.instances(mine.businessKey("a&b=7+%"))).size());
    assertEquals(2, Fixtures.all(admin.instances(mine.where("count", 1).where("count", 7))).size());
    assertFalse(admin.instances(mine.search("nowhere")).iterator().hasNext());
    assertThrows(IllegalArgumentException.class, () -> admin.inbox(mine));
  }

  @Test
  void anIdStaysOneSegmentOfThePath() {
    for (String id : List.of("a/b c", "..", "x?y#z", "100%+", "请假")) {
      FlowledgerException refusal =
          assertThrows(FlowledgerException.class, () -> admin.instance(id));
      assertEquals("not_found", refusal.code());
      assertTrue(refusal.getMessage().contains('"' + id + '"'), refusal.getMessage());
    }
  }

  @Test
  void aNameThatAHeaderWouldChangeIsRefused() {
    for (String user : Arrays.asList(null, "", " lin", "lin\r\nX: y", "王\n", "\ud800")) {
      assertThrows(IllegalArgumentException.class, () -> admin.as(user));
    }
    assertThrows(IllegalArgumentException.class, () -> admin.as("lin", "staff,board"));
    assertThrows(IllegalArgumentException.class, () -> Message.toBusinessKey("", "paid"));
  }

  @Test
  void aLongAnswerReachesAUserWhoseNameIsNotAscii() {
    String text = "长".repeat(30_000);
    Instance started = admin.as("王").start(Start.of(expense).withVariables(Map.of("text", text)));
    assertEquals(text, started.variables().get("text", String.class));
  }

  @Test
  void aRefusalHasItsCodeAndItsParts() {
    FlowledgerException input =
        assertThrows(
            FlowledgerException.class,
            () -> admin.start(Start.of(expense).withVariables(Map.of("count", "many"))));
    assertEquals(
        List.of(422, "invalid_input", "count"),
        List.of(input.status(), input.code(), input.errors().get(0).field()));

    byte[] broken =
        "id: broken\nnodes: [{id: start, type: start}]\nlines: [{from: start, to: nowhere}]"
            .getBytes(UTF_8);
    FlowledgerException model = assertThrows(FlowledgerException.class, () -> admin.deploy(broken));
    assertEquals("invalid_definition", model.code());
    assertTrue(
        model.problems().stream().anyMatch(problem -> problem.message().contains("nowhere")));
  }

  @Test
  void tenantsAreApart() {
    String id = admin.start(Start.of(expense)).id();
    Flowledger other =
        Flowledger.builder(TestServer.url(), TestServer.TOKEN).tenant("other").build();
    assertEquals(404, assertThrows(FlowledgerException.class, () -> other.instance(id)).status());
  }
}
