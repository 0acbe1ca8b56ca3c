package flowledger.client;

import java.util.List;

/** A choice that a start or a finish must make, through {@link Choices}. */
public record Need(String kind, String node, List<String> options, String min, String max) {}
