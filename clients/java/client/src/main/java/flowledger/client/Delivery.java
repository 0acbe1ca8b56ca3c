package flowledger.client;

import java.util.List;

/** The ids of the instances that a message reached, and of those that it started. */
public record Delivery(List<String> delivered, List<String> started) {}
