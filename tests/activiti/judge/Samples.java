import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Variables of the Java types that JSON cannot ask for. */
final class Samples {
  static final String PREFIX = "sample";

  /** An object of an application's own. */
  record Claim(int amount) implements Serializable {}

  private Samples() {}

  static Map<String, Object> named(String name) {
    return switch (name) {
      case "own" -> Map.of(PREFIX + "Claim", new ArrayList<>(List.of(new Claim(5))));
      case "times" ->
          Map.of(
              PREFIX + "Day", LocalDate.of(2030, 1, 31),
              PREFIX + "Hour", LocalDateTime.of(2030, 1, 31, 16, 0));
      default -> plain();
    };
  }

  private static Map<String, Object> plain() {
    Map<String, Object> all = new HashMap<>();
    all.put(PREFIX + "Null", null);
    all.put(PREFIX + "Long", Long.MAX_VALUE);
    all.put(PREFIX + "Short", (short) -3);
    all.put(PREFIX + "Double", 0.1);
    all.put(PREFIX + "True", true);
    all.put(PREFIX + "Text", "请假");
    all.put(PREFIX + "LongText", "请假😀".repeat(9000));
    all.put(PREFIX + "Date", new Date(1_900_000_000_123L));
    all.put(PREFIX + "Uuid", new UUID(1, 2));
    all.put(PREFIX + "Decimal", new BigDecimal("-1234.50"));
    var json = JsonNodeFactory.instance;
    all.put(PREFIX + "Json", json.objectNode().put("a", 1));
    all.put(PREFIX + "LongJson", json.objectNode().put("a", "é".repeat(9000)));
    all.put(PREFIX + "Empty", new ArrayList<>());
    List<String> shared = new LinkedList<>(List.of("x"));
    Map<String, Object> nested = new LinkedHashMap<>();
    nested.put("twice", Arrays.asList(shared, shared, null));
    nested.put("numbers", List.of(1, -2L, 0.1f, 'c', (byte) -1, BigInteger.TEN, new Date(0)));
    nested.put("set", new LinkedHashSet<>(List.of("b", "a")));
    nested.put("arrays", new Object[] {new int[] {1, 2}, new String[] {"s"}});
    nested.put("maps", List.of(Map.of("k", true), new TreeMap<>(Map.of("t", 1))));
    nested.put("wrapped", Collections.unmodifiableList(Collections.singletonList("one")));
    all.put(PREFIX + "Nested", nested);
    return all;
  }
}
