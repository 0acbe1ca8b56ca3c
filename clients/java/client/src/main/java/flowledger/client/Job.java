package flowledger.client;

/**
 * A service node's work. It may come more than once, always with the same id, and its attempts
 * count from 1. Without {@link Worker.Builder#withVariables} the definition and the business key
 * are null, and the variables are empty.
 */
public record Job(
    String id,
    String type,
    String instanceId,
    String node,
    long attempt,
    Variables inputs,
    String definitionId,
    String businessKey,
    Variables variables) {}
