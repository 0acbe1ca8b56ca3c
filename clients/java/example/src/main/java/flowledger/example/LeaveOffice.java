package flowledger.example;

import flowledger.client.DeployOption;
import flowledger.client.Finish;
import flowledger.client.Flowledger;
import flowledger.client.Instance;
import flowledger.client.Query;
import flowledger.client.Start;
import flowledger.client.WorkItem;
import flowledger.client.Worker;
import flowledger.delegates.Delegates;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** The part that knows Flowledger: it takes the place of the engine and its services. */
final class LeaveOffice {
  private static final String LEAVE = "leave";

  private final Flowledger app;
  private final Flowledger backOffice;

  /** The first client's user has the role app, and the second's worker, auditor and designer. */
  LeaveOffice(Flowledger app, Flowledger backOffice) {
    this.app = app;
    this.backOffice = backOffice;
  }

  /** Deploys the process, and starts the worker that runs its Java. */
  Worker open() throws IOException {
    try (InputStream file = LeaveOffice.class.getResourceAsStream("/leave.bpmn")) {
      backOffice.deploy(file.readAllBytes(), DeployOption.LISTENERS, DeployOption.APPROVE_REJECT);
    }
    Map<String, Object> beans =
        Map.of("leavePolicy", new LeavePolicy(), "bookLeave", new BookLeave());
    Delegates delegates = Delegates.builder(backOffice).beans(beans::get).build();
    return backOffice
        .worker()
        .name("leave-office")
        .withVariables()
        .handle(backOffice.jobTypes(LEAVE), delegates)
        .start();
  }

  /** Asks for leave. A form that is sent twice has one number, and so makes one request. */
  Instance request(String employee, String formNumber, int days) {
    return app.as(employee)
        .withIdempotencyKey(formNumber)
        .start(Start.of(LEAVE).withBusinessKey(formNumber).withVariables(Map.of("days", days)));
  }

  Iterable<WorkItem> waitingFor(String person, String... groups) {
    return app.as(person, groups).inbox(Query.all().definition(LEAVE));
  }

  Instance approve(String manager, WorkItem item) {
    return app.as(manager).finish(item.id(), Finish.approve());
  }
}
