package flowledger.client;

import java.util.Map;

/** A decision on a work item. Begin with {@link #approve} or {@link #reject}. */
public record Finish(String outcome, String comment, Variables variables, Choices choices) {
  /** Approves, or completes an imported task. */
  public static Finish approve() {
    return new Finish("approve", null, null, null);
  }

  /** Rejects. */
  public static Finish reject() {
    return new Finish("reject", null, null, null);
  }

  /** Says why. */
  public Finish withComment(String comment) {
    return new Finish(outcome, comment, variables, choices);
  }

  /** Sets variables, converted as by {@link Variables#of}. */
  public Finish withVariables(Map<String, ?> variables) {
    return new Finish(outcome, comment, Variables.of(variables), choices);
  }

  /** Makes the choices that the finish needs. */
  public Finish withChoices(Choices choices) {
    return new Finish(outcome, comment, variables, choices);
  }
}
