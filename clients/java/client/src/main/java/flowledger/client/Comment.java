package flowledger.client;

import java.time.Instant;

/** What someone wrote on an instance. */
public record Comment(String id, String actor, Instant at, String text) {}
