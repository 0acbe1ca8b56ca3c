package flowledger.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.core.type.TypeReference;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VariablesTest {
  record Line(String item, BigDecimal price, LocalDate due) {}

  @Test
  void valuesComeBackExactly() {
    List<Line> lines = List.of(new Line("pen", new BigDecimal("0.1"), LocalDate.of(2026, 3, 1)));
    Map<String, Object> sent =
        new HashMap<>(
            Map.of(
                "largest",
                Long.MAX_VALUE,
                "odd",
                new BigDecimal("9007199254740993.00"),
                "price",
                new BigDecimal("1234567890123.45"),
                "third",
                1.0 / 3,
                "lines",
                lines,
                "at",
                Instant.parse("2026-03-01T08:00:00Z")));
    sent.put("nothing", null);
    Variables back =
        Fixtures.ADMIN
            .start(Start.of(Fixtures.deploy("expense.bpmn")).withVariables(sent))
            .variables();

    assertEquals(Long.MAX_VALUE, back.asMap().get("largest"));
    assertEquals(9007199254740993L, back.asMap().get("odd"));
    assertEquals(new BigDecimal("1234567890123.45"), back.asMap().get("price"));
    assertEquals(lines, back.get("lines", new TypeReference<List<Line>>() {}));
    assertEquals("2026-03-01T08:00:00Z", back.asMap().get("at"));
    assertEquals(Variables.of(sent), back);
    assertEquals(back, Variables.of(back.asMap()));
  }

  @Test
  void nothingIsRoundedInSilence() {
    for (Object value :
        List.of(
            new BigDecimal("0.12345678901234567891"),
            new BigDecimal("9223372036854775809"),
            new BigDecimal("1e-400"),
            Double.NaN,
            new Object())) {
      String message =
          assertThrows(
                  IllegalArgumentException.class,
                  () -> Variables.of(Map.of("amount", List.of(value))))
              .getMessage();
      assertTrue(message.contains("\"amount\""), message);
    }
    Variables numbers = Variables.of(Map.of("half", 0.5, "large", 1L << 40));
    assertThrows(IllegalArgumentException.class, () -> numbers.get("half", Long.class));
    assertThrows(IllegalArgumentException.class, () -> numbers.get("large", Integer.class));
  }
}
