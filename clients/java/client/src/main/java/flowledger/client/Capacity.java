package flowledger.client;

/**
 * Counts the jobs that a worker holds. A poll reserves nothing, or types without jobs would starve
 * the others. So each poll that is open when the worker fills up may bring one more share.
 */
final class Capacity {
  private final int types;
  private int free;

  Capacity(int concurrency, int types) {
    this.free = concurrency;
    this.types = types;
  }

  /** Waits until a job could run, and says how many one poll may ask for. */
  synchronized int awaitShare() throws InterruptedException {
    while (free <= 0) {
      wait();
    }
    return Math.max(1, free / types);
  }

  synchronized void take() {
    free--;
  }

  synchronized void release() {
    free++;
    notifyAll();
  }
}
