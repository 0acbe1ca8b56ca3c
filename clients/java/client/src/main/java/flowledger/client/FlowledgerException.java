package flowledger.client;

import java.time.Duration;
import java.util.List;

/** A refusal, or the lack of an answer. After a 4xx {@link #status} nothing was written. */
public final class FlowledgerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final String code;
  private final Duration retryAfter;
  private final transient Wire.Refusal refusal;

  FlowledgerException(int status, Wire.Refusal refusal, Duration retryAfter) {
    super(refusal.code() + ": " + refusal.detail());
    this.status = status;
    this.code = refusal.code();
    this.retryAfter = retryAfter;
    this.refusal = refusal;
  }

  FlowledgerException(int status, String code, String detail, Throwable cause) {
    this(status, new Wire.Refusal(code, detail, List.of(), List.of(), List.of()), Duration.ZERO);
    initCause(cause);
  }

  /**
   * Gives the server's stable code, such as {@code not_found}. The client adds {@code unavailable}
   * for no answer, {@code unexpected_answer} and {@code interrupted}.
   */
  public String code() {
    return code;
  }

  /** Gives the HTTP status, or 0 if no answer came. */
  public int status() {
    return status;
  }

  /** Gives the faulty fields of an {@code invalid_input}. */
  public List<FieldError> errors() {
    return refusal == null ? List.of() : refusal.errors();
  }

  /** Gives what is wrong with an {@code invalid_definition}. */
  public List<Problem> problems() {
    return refusal == null ? List.of() : refusal.problems();
  }

  /** Gives what is to be chosen after a {@code choices_required}. */
  public List<Need> needs() {
    return refusal == null ? List.of() : refusal.needs();
  }

  boolean isTemporary() {
    return code.equals("unavailable") || status >= 500 || status == 429 || status == 408;
  }

  Duration retryAfter() {
    return retryAfter;
  }
}
