package flowledger.delegates;

import flowledger.client.Job;
import flowledger.client.Variables;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A job's variables as Java objects, and what the code does to them. */
final class Scope {
  private static final Map<String, String> COUNTS =
      Map.of(
          "eachTotal",
          "nrOfInstances",
          "eachDone",
          "nrOfCompletedInstances",
          "eachActive",
          "nrOfActiveInstances");
  private static final Pattern ANSWER = Pattern.compile(Run.ANSWER + "\\d+");

  private final Variables typed;
  private final Map<String, Function<Variables, Object>> readers;
  private final Map<String, Object> stored = new LinkedHashMap<>();

  /**
   * What the code has got or set. It gets the same object each time, and may change it in place.
   */
  private final Map<String, Object> live = new LinkedHashMap<>();

  private final Map<String, Variables> asFirstRead = new HashMap<>();
  private final Set<String> written = new LinkedHashSet<>();
  private final Set<String> removed = new HashSet<>();

  Scope(Job job, Map<String, Function<Variables, Object>> readers) {
    this.typed = job.variables();
    this.readers = readers;
    typed.asMap().forEach((name, value) -> stored.put(COUNTS.getOrDefault(name, name), value));
    stored.keySet().removeIf(ANSWER.asMatchPredicate());
    // A completion condition is asked before its own run counts as done, so it brings its counts.
    if (job.inputs().asMap().get("variables") instanceof Map<?, ?> mentioned) {
      COUNTS.values().stream()
          .filter(name -> mentioned.get(name) != null)
          .forEach(name -> stored.put(name, mentioned.get(name)));
    }
  }

  /** Gives a JSON value the types that the engines' REST APIs give it. */
  static Object untyped(Object value) {
    if (value instanceof Long whole && whole == whole.intValue()) {
      return whole.intValue();
    }
    if (value instanceof BigDecimal fraction) {
      return fraction.doubleValue();
    }
    if (value instanceof List<?> items) {
      return items.stream().map(Scope::untyped).collect(Collectors.toCollection(ArrayList::new));
    }
    if (value instanceof Map<?, ?> members) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      members.forEach((name, member) -> copy.put(name, untyped(member)));
      return copy;
    }
    return value;
  }

  synchronized boolean has(String name) {
    return (stored.containsKey(name) || written.contains(name)) && !removed.contains(name);
  }

  synchronized Set<String> names() {
    return Stream.concat(stored.keySet().stream(), written.stream())
        .filter(this::has)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  synchronized Object get(String name) {
    if (!live.containsKey(name) && stored.get(name) != null) {
      Function<Variables, Object> reader = readers.get(name);
      watch(name, reader == null ? untyped(stored.get(name)) : reader.apply(typed));
    }
    return live.get(name);
  }

  synchronized Object get(String name, Class<?> type) {
    Object value = get(name);
    if (value == null || type.isInstance(value)) {
      return value;
    }
    Object converted = json(name, value).get(name, type);
    if (!isImmutable(converted) && !isChanged(name)) {
      watch(name, converted);
    }
    return converted;
  }

  synchronized Map<String, Object> getAll(Collection<?> names) {
    Map<String, Object> values = new HashMap<>();
    names.stream()
        .map(String.class::cast)
        .filter(this::has)
        .forEach(name -> values.put(name, get(name)));
    return values;
  }

  synchronized void set(String name, Object value) {
    live.put(Objects.requireNonNull(name, "a variable needs a name"), value);
    written.add(name);
    removed.remove(name);
  }

  /** A job's result cannot remove a variable, so the instance keeps it as null. */
  synchronized void remove(String name) {
    if (has(name)) {
      set(name, null);
      removed.add(name);
    }
  }

  /**
   * Leaves out what was only read, so that it overwrites nothing that a parallel branch has set.
   */
  synchronized Map<String, Object> changes() {
    Map<String, Object> changes = new LinkedHashMap<>(live);
    changes.keySet().removeIf(name -> !isChanged(name));
    return changes;
  }

  /** Names the variables that the code was given in a type that nobody declared, in that order. */
  synchronized List<String> guessed(Predicate<Object> which) {
    return live.keySet().stream()
        .filter(
            name ->
                !written.contains(name)
                    && !readers.containsKey(name)
                    && live.get(name) != null
                    && which.test(live.get(name)))
        .toList();
  }

  private void watch(String name, Object value) {
    live.put(name, value);
    if (!isImmutable(value)) {
      asFirstRead.put(name, json(name, value));
    }
  }

  private boolean isChanged(String name) {
    return written.contains(name)
        || asFirstRead.containsKey(name)
            && !asFirstRead.get(name).equals(json(name, live.get(name)));
  }

  private static boolean isImmutable(Object value) {
    return value instanceof String || value instanceof Number || value instanceof Boolean;
  }

  private static Variables json(String name, Object value) {
    return Variables.of(Collections.singletonMap(name, value));
  }
}
