package flowledger.client;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * One run of a workflow. In a list, its variables, outputs, active nodes, work items and incidents
 * are empty. A time that has not come is null.
 */
public record Instance(
    String id,
    String definitionId,
    long version,
    String versionId,
    String name,
    String businessKey,
    Status status,
    String starter,
    String parentId,
    String rootId,
    long revision,
    Instant startedAt,
    Instant endedAt,
    Variables variables,
    Variables outputs,
    List<String> active,
    List<WorkItem> workItems,
    List<Incident> incidents) {
  /** Where an instance stands. */
  public enum Status {
    PENDING,
    RUNNING,
    SUSPENDED,
    FAULTED,
    COMPLETED,
    REJECTED,
    CANCELLED,
    /** One that is newer than this client. */
    @JsonEnumDefaultValue
    UNKNOWN;

    @JsonValue
    String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Why a step has stopped, until it is retried. */
  public record Incident(String node, String message) {}
}
