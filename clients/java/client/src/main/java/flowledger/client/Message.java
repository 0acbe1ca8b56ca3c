package flowledger.client;

import java.util.Map;

/** A message or a signal. Begin with one of the static methods. */
public record Message(String name, String instanceId, String businessKey, Variables variables) {
  /** Is for one instance. */
  public static Message toInstance(String instanceId, String name) {
    return new Message(name, addressee(instanceId), null, null);
  }

  /** Is for the instances that have a business key, or else for the triggers. */
  public static Message toBusinessKey(String businessKey, String name) {
    return new Message(name, null, addressee(businessKey), null);
  }

  /** Is for all that wait for it now, and for the triggers. */
  public static Message toAll(String name) {
    return new Message(name, null, null, null);
  }

  /** Carries variables, converted as by {@link Variables#of}. */
  public Message withVariables(Map<String, ?> variables) {
    return new Message(name, instanceId, businessKey, Variables.of(variables));
  }

  private static String addressee(String id) {
    if (id == null || id.isEmpty()) {
      throw new IllegalArgumentException(
          "the addressee is empty, so the message would reach everyone; name one, or use toAll");
    }
    return id;
  }
}
