package flowledger.client;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** One leased job, from its handler to its report. */
final class JobRun {
  /** Keeps a failure's text well inside what an event may hold. */
  private static final int LONGEST_MESSAGE = 2000;

  private static final Set<String> UNSTORABLE =
      Set.of("too_large", "invalid_request", "invalid_input", "malformed");

  private final Transport transport;
  private final Wire.LeasedJob job;
  private final Duration lease;
  private final JobHandler handler;

  /** It is timed here, since the server's clock may differ from this one. */
  private long renewedAt = System.nanoTime();

  private Thread thread;
  private boolean isAbandoned;
  private volatile boolean isReporting;

  JobRun(Transport transport, Wire.LeasedJob job, Duration lease, JobHandler handler) {
    this.transport = transport;
    this.job = job;
    this.lease = lease;
    this.handler = handler;
  }

  void run() {
    try {
      if (runOn(Thread.currentThread())) {
        work();
      }
    } catch (InterruptedException | FlowledgerException e) {
      Worker.LOG.log(Level.WARNING, () -> "the job " + job.id() + " could not be reported: " + e);
    } finally {
      runOn(null);
    }
  }

  void renew() {
    try {
      transport
          .once(lease.dividedBy(3))
          .send(Routes.RENEW.call(job.id()).withBody(new Wire.Renew(job.lease(), lease)));
      renewedAt = System.nanoTime();
    } catch (FlowledgerException e) {
      // A report that has just arrived ends the lease too, and one that has not gets its own
      // refusal.
      boolean isRefused = !mayPass(e) && !isReporting;
      boolean hasRunOut = System.nanoTime() - renewedAt > lease.toNanos();
      if ((isRefused || hasRunOut) && abandon()) {
        Worker.LOG.log(
            Level.WARNING,
            () ->
                "the job " + job.id() + " is given up, since its lease is lost: " + e.getMessage());
      }
    }
  }

  /** Interrupts the handler, and says whether the job was still wanted until now. */
  synchronized boolean abandon() {
    if (isAbandoned) {
      return false;
    }
    isAbandoned = true;
    if (thread != null) {
      thread.interrupt();
    }
    return true;
  }

  private synchronized boolean runOn(Thread runner) {
    thread = runner;
    return !isAbandoned;
  }

  /** Clears an interrupt that is the handler's own, which must not stop the report. */
  private synchronized boolean beginReport() {
    Thread.interrupted();
    isReporting = true;
    return !isAbandoned;
  }

  private void work() throws InterruptedException {
    Wire.Complete result;
    try {
      Map<String, ?> variables = handler.handle(job.job());
      Variables found = variables == null ? Variables.NONE : Variables.of(variables);
      result = new Wire.Complete(job.lease(), found, null, null);
    } catch (BusinessError error) {
      String message = shorten(Objects.toString(error.getMessage(), ""));
      result = new Wire.Complete(job.lease(), error.variables, error.code(), message);
    } catch (Exception | Error failure) {
      // Unreported, a missing class or a failed assertion would come again for ever.
      if (beginReport()) {
        fail(failure);
      }
      return;
    }
    if (beginReport()) {
      complete(result);
    }
  }

  private void complete(Wire.Complete result) throws InterruptedException {
    try {
      report(Routes.COMPLETE.call(job.id()).withBody(result));
    } catch (FlowledgerException e) {
      if (!UNSTORABLE.contains(e.code())) {
        throw e;
      }
      fail(new IllegalStateException("the job's result was refused: " + e.getMessage(), e));
    }
  }

  private void fail(Throwable failure) throws InterruptedException {
    Worker.LOG.log(
        Level.WARNING,
        "the job "
            + job.id()
            + " of the type "
            + job.type()
            + " failed in attempt "
            + job.attempt(),
        failure);
    Wire.Fail report = new Wire.Fail(job.lease(), shorten(failure.toString()));
    report(Routes.FAIL.call(job.id()).withBody(report));
  }

  /** Tries until the server has taken it or refused it for good, or the job is abandoned. */
  private void report(Call<Wire.Receipt> call) throws InterruptedException {
    Transport keyed =
        transport
            .once(transport.timeout())
            .with(Header.IDEMPOTENCY_KEY, UUID.randomUUID().toString());
    Backoff backoff = new Backoff();
    while (true) {
      try {
        keyed.send(call);
        return;
      } catch (FlowledgerException e) {
        if (!mayPass(e)) {
          throw e;
        }
        backoff.pause(e);
      }
    }
  }

  private static boolean mayPass(FlowledgerException e) {
    return e.isTemporary() || e.code().equals("suspended");
  }

  private static String shorten(String message) {
    int[] kept = message.codePoints().limit(LONGEST_MESSAGE).toArray();
    return new String(kept, 0, kept.length);
  }
}
