package flowledger.client;

import java.util.Map;

/** An outcome that a {@link JobHandler} throws for an error node to catch. It is not retried. */
public class BusinessError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String code;
  final transient Variables variables;

  /** Makes one with the code that the model catches, and a message that may be null. */
  public BusinessError(String code, String message) {
    this(code, message, Map.of());
  }

  /** Makes one with variables, which are merged before it is thrown. */
  public BusinessError(String code, String message, Map<String, ?> variables) {
    super(message);
    this.variables = Variables.of(variables);
    if (code == null || code.isEmpty()) {
      throw new IllegalArgumentException(
          "a business error has no code; give the one that the model catches");
    }
    this.code = code;
  }

  /** Gives the code that the model catches. */
  public final String code() {
    return code;
  }
}
