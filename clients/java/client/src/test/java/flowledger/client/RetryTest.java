package flowledger.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import flowledger.testserver.TestServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RetryTest {
  private final String expense = Fixtures.deploy("expense.bpmn");
  private final AtomicInteger requests = new AtomicInteger();

  @Test
  void aCommandWhoseAnswerIsLostTakesEffectOnce() throws IOException {
    try (Relay relay =
        new Relay((path, answer) -> requests.incrementAndGet() % 2 == 1 ? null : answer)) {
      Flowledger client = relay.client().build();
      Instance started = client.start(Start.of(expense));
      assertEquals(
          List.of("sign"),
          client.finish(started.workItems().get(0).id(), Finish.approve()).active());
    }
    assertEquals(4, requests.get());
    assertEquals(1, Fixtures.all(Fixtures.ADMIN.instances(Query.all().definition(expense))).size());
  }

  @Test
  void aKeyOfOnesOwnOutlastsTheClient() {
    Supplier<Instance> start =
        () ->
            Flowledger.connect(TestServer.url(), TestServer.TOKEN)
                .withIdempotencyKey("订单-" + expense)
                .start(Start.of(expense));
    assertEquals(start.get().id(), start.get().id());
  }

  @Test
  void attemptsRunOutAndADeployHasOnlyOne() throws IOException {
    try (Relay relay =
        new Relay((path, answer) -> requests.incrementAndGet() > 0 ? null : answer)) {
      Flowledger client = relay.client().attempts(2).build();
      assertEquals(
          "unavailable",
          assertThrows(FlowledgerException.class, () -> client.instance("any")).code());
      assertEquals(2, requests.get());
      assertThrows(FlowledgerException.class, () -> Fixtures.deploy(client, "expense.bpmn"));
      assertEquals(3, requests.get());
    }
  }

  @Test
  void aRefusalIsNotRepeated() throws IOException {
    try (Relay relay =
        new Relay((path, answer) -> requests.incrementAndGet() > 0 ? answer : null)) {
      assertEquals(
          "not_found",
          assertThrows(FlowledgerException.class, () -> relay.client().build().instance("none"))
              .code());
    }
    assertEquals(1, requests.get());
  }

  @Test
  void aNewerServersFieldsAndValuesDoNoHarm() throws IOException {
    try (Relay relay =
        new Relay(
            (path, answer) ->
                answer.replace("\"status\":\"running\"", "\"status\":\"dreaming\",\"mood\":{}"))) {
      assertEquals(
          Instance.Status.UNKNOWN, relay.client().build().start(Start.of(expense)).status());
    }
  }
}
