package flowledger.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** The headers that the client sets. */
enum Header {
  AUTHORIZATION("Authorization", "token"),
  TENANT("Flowledger-Tenant", "tenant"),
  USER("Flowledger-User", "user"),
  GROUPS("Flowledger-Groups", "group"),
  ENCODING("Flowledger-Encoding", "encoding"),
  POSITION("Flowledger-Position", "position"),
  IDEMPOTENCY_KEY("Idempotency-Key", "idempotency key");

  final String wireName;
  private final String meaning;

  Header(String wireName, String meaning) {
    this.wireName = wireName;
    this.meaning = meaning;
  }

  /** Gives the value as it is sent. The JDK's client cannot send a header that is not ASCII. */
  String encoded(String value) {
    return this == AUTHORIZATION ? value : URLEncoder.encode(value, UTF_8).replace("+", "%20");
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
