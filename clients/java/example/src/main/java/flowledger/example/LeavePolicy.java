package flowledger.example;

/** A bean that a gateway asks. */
public class LeavePolicy {
  /** A single day needs nobody's approval. */
  public boolean needsApproval(int days) {
    return days > 1;
  }
}
