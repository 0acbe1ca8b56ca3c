package flowledger.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import flowledger.client.Flowledger;
import flowledger.client.Instance;
import flowledger.client.WorkItem;
import flowledger.client.Worker;
import flowledger.testserver.TestServer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LeaveOfficeTest {
  private final Flowledger client =
      Flowledger.connect(
          TestServer.url(), TestServer.token("office", "worker", "auditor", "designer"));
  private final LeaveOffice office =
      new LeaveOffice(
          Flowledger.connect(TestServer.url(), TestServer.token("portal", "app")), client);
  private Worker worker;

  @BeforeAll
  void open() throws IOException {
    worker = office.open();
  }

  @AfterAll
  void close() {
    worker.close();
  }

  @Test
  void oneDayIsBookedAtOnceAndOnlyOnce() {
    Instance request = office.request("omar", "form-1", 1);
    assertEquals(request.id(), office.request("omar", "form-1", 1).id());
    assertEquals(24, daysLeftAfter(request));
  }

  @Test
  void longerLeaveWaitsForTheManager() {
    Instance request = office.request("林", "form-2", 5);
    office.approve("mia", nextItem("mia"));
    assertEquals(20, daysLeftAfter(request));
  }

  @Test
  void tooManyDaysGoToHr() {
    office.request("lin", "form-3", 30);
    office.approve("mia", nextItem("mia"));
    WorkItem item = nextItem("hana", "hr");
    assertEquals(
        List.of("Discuss unpaid leave", "form-3"), List.of(item.name(), item.businessKey()));
  }

  private WorkItem nextItem(String person, String... groups) {
    Iterable<WorkItem> inbox = office.waitingFor(person, groups);
    TestServer.await(() -> inbox.iterator().hasNext());
    return inbox.iterator().next();
  }

  private int daysLeftAfter(Instance request) {
    TestServer.await(() -> client.instance(request.id()).status() == Instance.Status.COMPLETED);
    return client.instance(request.id()).variables().get("daysLeft", Integer.class);
  }
}
