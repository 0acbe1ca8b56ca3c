package flowledger.client;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Answers to {@link Need}s. The maps are by node, and any part may be null. */
public record Choices(
    Map<String, List<String>> executors,
    Map<String, Duration> deadlines,
    Map<String, Long> counts,
    String route) {}
