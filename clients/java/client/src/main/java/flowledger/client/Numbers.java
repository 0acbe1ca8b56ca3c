package flowledger.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** The server keeps a number as a 64-bit integer, or else as the digits of the nearest double. */
final class Numbers {
  private Numbers() {}

  /** Gives the one form that each value has here. */
  static Number settled(BigDecimal number) {
    try {
      return number.longValueExact();
    } catch (ArithmeticException e) {
      return number.stripTrailingZeros();
    }
  }

  /** Refuses a number that would not come back as it was sent. */
  static Number storable(JsonNode node) {
    if (!Double.isFinite(node.doubleValue())) {
      throw new IllegalArgumentException(
          "it holds a number that is not finite; store null or text");
    }
    BigDecimal number = new BigDecimal(node.asText());
    Number settled = settled(number);
    boolean isBinary = node.isDouble() || node.isFloat();
    if (settled instanceof Long
        || isBinary
        || shortest(number.doubleValue()).compareTo(number) == 0) {
      return settled;
    }
    throw new IllegalArgumentException(
        "the server would round " + number + "; round it to 15 digits, or store it as text");
  }

  // Before Java 19, Double.toString sometimes gives more digits than are needed.
  private static BigDecimal shortest(double value) {
    for (int digits = 1; ; digits++) {
      BigDecimal rounded =
          new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (rounded.doubleValue() == value) {
        return rounded;
      }
    }
  }
}
