package flowledger.client;

import java.util.concurrent.ThreadLocalRandom;

/** Pauses that grow, and differ between callers so that they do not all come back at once. */
final class Backoff {
  private static final long LONGEST_MILLIS = 5_000;
  private static final long LONGEST_ASKED_MILLIS = 30_000;

  private long millis = 200;

  void pause(FlowledgerException after) throws InterruptedException {
    long asked = Math.min(after.retryAfter().toMillis(), LONGEST_ASKED_MILLIS);
    Thread.sleep(Math.max(asked, ThreadLocalRandom.current().nextLong(millis / 2, millis)));
    millis = Math.min(millis * 2, LONGEST_MILLIS);
  }
}
