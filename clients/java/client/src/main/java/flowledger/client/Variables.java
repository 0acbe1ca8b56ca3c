package flowledger.client;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.StreamSupport;

/**
 * Named JSON values, which cannot be changed. A whole number is a {@code Long} and any other a
 * {@code BigDecimal}; the rest are {@code String}, {@code Boolean}, {@code List}, {@code Map} and
 * null.
 */
public final class Variables {
  static final Variables NONE = new Variables(Map.of());

  private static final ObjectMapper VALUES =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .disable(
              SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
              SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .disable(
              DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
              DeserializationFeature.ACCEPT_FLOAT_AS_INT,
              DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
          .build();

  private final Map<String, Object> values;

  private Variables(Map<String, Object> values) {
    this.values = Collections.unmodifiableMap(values);
  }

  /**
   * Converts Java values as Jackson does. Dates and times become ISO 8601 text.
   *
   * @throws IllegalArgumentException for a value that has no JSON form, or a number that the server
   *     would round
   */
  public static Variables of(Map<String, ?> values) {
    Map<String, Object> plain = new LinkedHashMap<>();
    values.forEach(
        (name, value) -> {
          try {
            plain.put(
                name, value == null ? null : plain(VALUES.valueToTree(value), Numbers::storable));
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                "the variable \""
                    + name
                    + "\", a "
                    + value.getClass().getName()
                    + ", cannot be stored as JSON: "
                    + e.getMessage(),
                e);
          }
        });
    return new Variables(plain);
  }

  static Variables read(JsonNode object) {
    return new Variables(members(object, number -> Numbers.settled(number.decimalValue())));
  }

  /** Gives a value as a type, or null if it is not set. No number is rounded to a whole one. */
  public <T> T get(String name, Class<T> type) {
    return convert(name, VALUES.constructType(type));
  }

  /** Gives a value as a generic type, such as a list of one's own records. */
  public <T> T get(String name, TypeReference<T> type) {
    return convert(name, VALUES.constructType(type));
  }

  /** Gives all the values. */
  @JsonValue
  public Map<String, Object> asMap() {
    return values;
  }

  private <T> T convert(String name, JavaType type) {
    try {
      return VALUES.convertValue(values.get(name), type);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the variable \""
              + name
              + "\" cannot be read as "
              + type.toCanonical()
              + "; ask for a type that fits its value, and that Jackson can construct: "
              + e.getMessage(),
          e);
    }
  }

  private static Object plain(JsonNode node, Function<JsonNode, Number> numbers) {
    return switch (node.getNodeType()) {
      case OBJECT -> Collections.unmodifiableMap(members(node, numbers));
      case ARRAY ->
          StreamSupport.stream(node.spliterator(), false)
              .map(item -> plain(item, numbers))
              .toList();
      case NUMBER -> numbers.apply(node);
      case BOOLEAN -> node.booleanValue();
      case NULL, MISSING -> null;
      default -> node.asText();
    };
  }

  private static Map<String, Object> members(JsonNode object, Function<JsonNode, Number> numbers) {
    Map<String, Object> members = new LinkedHashMap<>();
    object
        .properties()
        .forEach(member -> members.put(member.getKey(), plain(member.getValue(), numbers)));
    return members;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Variables variables && values.equals(variables.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
