package flowledger.client;

/** An outcome that a {@link JobHandler} throws for an error node to catch. It is not retried. */
public class BusinessError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String code;

  /** Makes one with the code that the model catches, and a message that may be null. */
  public BusinessError(String code, String message) {
    super(message);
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
