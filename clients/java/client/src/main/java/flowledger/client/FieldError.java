package flowledger.client;

/** A fault in a variable. The field is a path, such as {@code lines[1].price}. */
public record FieldError(String field, String code, String message) {}
