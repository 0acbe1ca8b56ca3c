package flowledger.client;

import java.time.Instant;
import java.util.List;

/** A stay at a node. It has no {@code leftAt} while it lasts. */
public record Visit(
    String node,
    String name,
    String type,
    Instant enteredAt,
    Instant leftAt,
    String outcome,
    List<WorkItem> workItems) {}
