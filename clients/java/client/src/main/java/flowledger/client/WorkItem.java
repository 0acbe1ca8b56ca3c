package flowledger.client;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * A person's part in a task. The assignee is empty while nobody holds it. The form and the due time
 * may be null, and so are {@code by}, {@code outcome}, {@code comment} and {@code closedAt} until
 * it is finished.
 */
public record WorkItem(
    String id,
    String instanceId,
    String definitionId,
    String businessKey,
    String starter,
    String node,
    String name,
    Status status,
    String assignee,
    Candidates candidates,
    Form form,
    Instant createdAt,
    Instant dueAt,
    boolean overdue,
    List<String> actions,
    List<String> returnTo,
    String by,
    String outcome,
    String comment,
    Instant closedAt) {
  /** Where a work item stands. */
  public enum Status {
    OPEN,
    FINISHED,
    CANCELLED,
    EXPIRED,
    /** One that is newer than this client. */
    @JsonEnumDefaultValue
    UNKNOWN;

    @JsonValue
    String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Who may take a work item. */
  public record Candidates(
      List<String> userIds, List<String> groupIds, List<String> departmentIds) {}

  /** What a task asks for. The key is an imported task's {@code formKey}. */
  public record Form(String key, String url, List<Field> fields) {}

  /** A variable that a form sets. */
  public record Field(String name, String label, String type, boolean required) {}
}
