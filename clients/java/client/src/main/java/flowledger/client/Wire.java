package flowledger.client;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The bodies and answers that callers never see. */
final class Wire {
  private Wire() {}

  record Refusal(
      String code,
      String detail,
      List<FieldError> errors,
      List<Problem> problems,
      List<Need> needs) {}

  record Version(long version, boolean isDraft, Model model) {}

  record Model(List<Node> nodes) {}

  record Node(String job, Undo undo, List<Node> nodes) {
    void addJobTypes(Set<String> types) {
      Stream.of(job, undo == null ? null : undo.job()).filter(Objects::nonNull).forEach(types::add);
      nodes.forEach(inner -> inner.addJobTypes(types));
    }
  }

  record Undo(String job) {}

  record Cancel(String comment) {}

  record NewComment(String text) {}

  record Handover(String to, String comment) {}

  record AddSigner(String user, String comment) {}

  record Activate(
      String type,
      String worker,
      long max,
      Duration lease,
      @JsonProperty("wait") Duration patience,
      boolean withVariables) {}

  record LeasedJob(
      String id,
      String lease,
      String type,
      String instanceId,
      String node,
      long attempt,
      Variables inputs,
      String definitionId,
      String businessKey,
      Variables variables) {
    Job job() {
      return new Job(
          id, type, instanceId, node, attempt, inputs, definitionId, businessKey, variables);
    }
  }

  record Renew(String lease, @JsonProperty("for") Duration length) {}

  record Renewed(Instant leaseEnds) {}

  record Complete(String lease, Variables variables, String error, String message) {}

  record Fail(String lease, String message) {}

  record Receipt(String instanceId) {}
}
