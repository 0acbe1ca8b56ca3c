package flowledger.client;

import java.util.Map;

/** A request to start an instance. Begin with {@link #of}. */
public record Start(
    String definitionId,
    String id,
    String name,
    String businessKey,
    Variables variables,
    Choices choices) {
  /** Starts the published version of a definition. */
  public static Start of(String definitionId) {
    return new Start(definitionId, null, null, null, null, null);
  }

  /** Chooses the instance's id. */
  public Start withId(String id) {
    return new Start(definitionId, id, name, businessKey, variables, choices);
  }

  /** Gives the instance a name for people. */
  public Start withName(String name) {
    return new Start(definitionId, id, name, businessKey, variables, choices);
  }

  /** Sets the key by which messages and queries find the instance. */
  public Start withBusinessKey(String businessKey) {
    return new Start(definitionId, id, name, businessKey, variables, choices);
  }

  /** Sets the first variables, converted as by {@link Variables#of}. */
  public Start withVariables(Map<String, ?> variables) {
    return new Start(definitionId, id, name, businessKey, Variables.of(variables), choices);
  }

  /** Makes the choices that the start needs. */
  public Start withChoices(Choices choices) {
    return new Start(definitionId, id, name, businessKey, variables, choices);
  }
}
