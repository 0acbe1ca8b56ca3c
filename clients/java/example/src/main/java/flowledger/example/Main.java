package flowledger.example;

import flowledger.client.Flowledger;
import flowledger.client.Instance;
import flowledger.client.Worker;
import java.io.IOException;

/** Runs the leave office against FLOWLEDGER_SERVER, with an admin's FLOWLEDGER_TOKEN. */
public final class Main {
  private Main() {}

  /** Files one request, which then waits in Mia's inbox. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    String server = System.getenv().getOrDefault("FLOWLEDGER_SERVER", "http://127.0.0.1:8080");
    Flowledger admin = Flowledger.connect(server, System.getenv("FLOWLEDGER_TOKEN"));
    LeaveOffice office = new LeaveOffice(admin, admin);
    Worker worker = office.open();
    Runtime.getRuntime().addShutdownHook(new Thread(worker::close));
    Instance request = office.request("lin", "form-1", 3);
    System.out.println(
        "Lin has asked for leave in " + request.id() + ". See: flowledger inbox --user mia");
    worker.await();
  }
}
