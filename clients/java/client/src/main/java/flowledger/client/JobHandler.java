package flowledger.client;

import java.util.Map;

/** Does jobs, several at once. */
@FunctionalInterface
public interface JobHandler {
  /**
   * Does one job. Its thread is interrupted if the lease is lost, or the worker gives up waiting.
   *
   * @return the variables to merge into the instance, or null for none
   * @throws BusinessError to throw its code into the instance
   * @throws Exception to use up one of the job's attempts
   */
  Map<String, ?> handle(Job job) throws Exception;
}
