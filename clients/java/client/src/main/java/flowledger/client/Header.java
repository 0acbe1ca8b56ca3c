package flowledger.client;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The headers that the client sets. */
enum Header {
  AUTHORIZATION("Authorization", "token"),
  TENANT("Flowledger-Tenant", "tenant"),
  USER("Flowledger-User", "user"),
  GROUPS("Flowledger-Groups", "group"),
  POSITION("Flowledger-Position", "position"),
  IDEMPOTENCY_KEY("Idempotency-Key", "idempotency key");

  final String wireName;
  private final String meaning;

  Header(String wireName, String meaning) {
    this.wireName = wireName;
    this.meaning = meaning;
  }

  /** Refuses a value that would arrive as another, and so perhaps name another person. */
  String checked(String value) {
    if (value == null || value.isEmpty()) {
      throw new IllegalArgumentException("the " + meaning + " is empty; give one");
    }
    boolean isIntact = value.equals(value.strip()) && UTF_8.newEncoder().canEncode(value);
    if (!isIntact || value.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "the "
              + meaning
              + " has a control character, half a character or a space at its edge, which a header"
              + " cannot carry; remove it");
    }
    return value;
  }
}
