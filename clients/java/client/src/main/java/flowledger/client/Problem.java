package flowledger.client;

/** An error or a warning about a definition. The line is 0 if it is not known. */
public record Problem(String severity, String code, String message, String node, long line) {}
