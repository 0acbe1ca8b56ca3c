package flowledger.client;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Takes jobs and runs their handlers until it is stopped. It outlasts outages, and logs them and
 * failed jobs to the {@link System.Logger} that has this class's name.
 *
 * <p>It has at most a thread for each job that may run, one for each type's long poll, and two that
 * renew leases.
 */
public final class Worker implements AutoCloseable {
  static final Logger LOG = System.getLogger(Worker.class.getName());

  private static final Duration POLL = Duration.ofSeconds(30);
  private static final int LARGEST_BATCH = 1000;

  private final Transport transport;
  private final String name;
  private final Duration lease;
  private final boolean withVariables;
  private final Capacity capacity;
  private final ExecutorService pollers;
  private final ExecutorService handlers;
  private final ScheduledThreadPoolExecutor renewers;
  private final Set<JobRun> held = ConcurrentHashMap.newKeySet();
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final AtomicReference<RuntimeException> refusal = new AtomicReference<>();

  private Worker(Builder settings) {
    transport = settings.transport;
    name = settings.name;
    lease = settings.lease;
    withVariables = settings.withVariables;
    capacity = new Capacity(settings.concurrency, settings.handlers.size());
    pollers = Executors.newFixedThreadPool(settings.handlers.size(), threads("poll"));
    handlers = Executors.newFixedThreadPool(settings.concurrency, threads("job"));
    renewers = new ScheduledThreadPoolExecutor(2, threads("renew"));
    renewers.setRemoveOnCancelPolicy(true);
  }

  /**
   * Waits until the worker has stopped.
   *
   * @throws FlowledgerException if it stopped because the server refuses to give it jobs
   */
  public void await() throws InterruptedException {
    stopped.await();
    if (refusal.get() != null) {
      throw refusal.get();
    }
  }

  /**
   * Takes no more jobs, and waits for those that it holds. After the grace their handlers are
   * interrupted; such a job uses up no attempt, and comes again when its lease runs out.
   *
   * @return whether every job ended in time
   */
  public boolean stop(Duration grace) {
    long began = System.nanoTime();
    long nanos = TimeUnit.NANOSECONDS.convert(grace);
    pollers.shutdownNow();
    try {
      pollers.awaitTermination(nanos, TimeUnit.NANOSECONDS);
      handlers.shutdown();
      return handlers.awaitTermination(nanos - (System.nanoTime() - began), TimeUnit.NANOSECONDS)
          || held.isEmpty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      held.forEach(JobRun::abandon);
      handlers.shutdownNow();
      renewers.shutdownNow();
      stopped.countDown();
    }
  }

  /** Stops with a grace of 30 seconds. */
  @Override
  public void close() {
    stop(Duration.ofSeconds(30));
  }

  private void poll(String type, JobHandler handler) {
    try {
      while (!pollers.isShutdown()) {
        for (Wire.LeasedJob job : activate(type)) {
          begin(new JobRun(transport, job, lease, handler));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      if (!pollers.isShutdown() && refusal.compareAndSet(null, e)) {
        LOG.log(Level.ERROR, "the worker stops, since it cannot take jobs of the type " + type, e);
        threads("stop").newThread(this::close).start();
      }
    }
  }

  private List<Wire.LeasedJob> activate(String type) throws InterruptedException {
    Transport patient = transport.once(POLL.plus(transport.timeout()));
    Backoff backoff = new Backoff();
    for (boolean isFirst = true; ; isFirst = false) {
      int most = Math.min(capacity.awaitShare(), LARGEST_BATCH);
      try {
        return patient
            .send(
                Routes.ACTIVATE
                    .call()
                    .withBody(new Wire.Activate(type, name, most, lease, POLL, withVariables)))
            .items();
      } catch (FlowledgerException e) {
        if (!e.isTemporary()) {
          throw e;
        }
        LOG.log(
            isFirst ? Level.WARNING : Level.DEBUG,
            () -> "cannot take jobs of the type " + type + ", and trying again: " + e.getMessage());
        backoff.pause(e);
      }
    }
  }

  private void begin(JobRun run) {
    capacity.take();
    held.add(run);
    long period = lease.toMillis() / 3;
    Future<?> renewal =
        renewers.scheduleAtFixedRate(run::renew, period, period, TimeUnit.MILLISECONDS);
    handlers.execute(
        () -> {
          try {
            run.run();
          } finally {
            renewal.cancel(false);
            held.remove(run);
            capacity.release();
          }
        });
  }

  private ThreadFactory threads(String purpose) {
    AtomicInteger count = new AtomicInteger();
    return task ->
        new Thread(task, "flowledger-" + name + "-" + purpose + "-" + count.incrementAndGet());
  }

  /** The settings of a worker. */
  public static final class Builder {
    private final Transport transport;
    private final Map<String, JobHandler> handlers = new LinkedHashMap<>();
    private String name = "java";
    private int concurrency = 8;
    private Duration lease = Duration.ofMinutes(1);
    private boolean withVariables;

    Builder(Transport transport) {
      this.transport = transport;
    }

    /** Takes the jobs of a type. */
    public Builder handle(String type, JobHandler handler) {
      if (handlers.putIfAbsent(type, Objects.requireNonNull(handler)) != null) {
        throw new IllegalArgumentException(
            "jobs of the type \"" + type + "\" have a handler already; give each type one");
      }
      return this;
    }

    /** Takes the jobs of several types, such as those of {@link Flowledger#jobTypes}. */
    public Builder handle(Collection<String> types, JobHandler handler) {
      types.forEach(type -> handle(type, handler));
      return this;
    }

    /** Sets the name that is recorded with each job taken. The default is "java". */
    public Builder name(String name) {
      this.name = Objects.requireNonNull(name);
      return this;
    }

    /** Sets how many jobs run at once, of all types together. The default is 8. */
    public Builder concurrency(int concurrency) {
      if (concurrency < 1) {
        throw new IllegalArgumentException(
            "the concurrency is " + concurrency + "; make it 1 or more");
      }
      this.concurrency = concurrency;
      return this;
    }

    /**
     * Sets how long a job is held up if this program dies. The default is a minute. A job may take
     * longer, since its lease is renewed each time a third has passed.
     */
    public Builder lease(Duration lease) {
      if (lease.toSeconds() < 1) {
        throw new IllegalArgumentException(
            "a lease of " + lease + " is too short to renew; make it a second or more");
      }
      this.lease = lease;
      return this;
    }

    /** Asks for each job's variables and business key. It takes the role {@code auditor} too. */
    public Builder withVariables() {
      withVariables = true;
      return this;
    }

    /** Starts the worker, whose threads keep the JVM alive until it is stopped. */
    public Worker start() {
      if (handlers.isEmpty()) {
        throw new IllegalStateException("the worker has no type of job; call handle first");
      }
      Worker worker = new Worker(this);
      try {
        handlers.forEach(
            (type, handler) -> worker.pollers.execute(() -> worker.poll(type, handler)));
      } catch (RejectedExecutionException e) {
        LOG.log(Level.DEBUG, "the worker was refused before all its polls had begun", e);
      }
      return worker;
    }
  }
}
