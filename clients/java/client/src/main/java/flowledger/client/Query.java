package flowledger.client;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Filters and orders a list. It is immutable: each method gives a new query. */
public final class Query {
  private final List<Parameter.Value> values;

  private Query(List<Parameter.Value> values) {
    this.values = values;
  }

  /** Leaves nothing out. */
  public static Query all() {
    return new Query(List.of());
  }

  /** Keeps those of one definition. */
  public Query definition(String id) {
    return with(Parameter.DEFINITION_ID, "", id);
  }

  /** Keeps those that a person started. */
  public Query starter(String user) {
    return with(Parameter.STARTER, "", user);
  }

  /** Keeps those in which each of the words occurs. */
  public Query search(String words) {
    return with(Parameter.SEARCH, "", words);
  }

  /** Keeps those whose input or form field has a value. */
  public Query where(String variable, Object value) {
    return compare(variable, "", value);
  }

  /** Keeps those whose input or form field has a value or a greater one. */
  public Query atLeast(String variable, Object value) {
    return compare(variable, ".gte", value);
  }

  /** Keeps those whose input or form field has a value or a smaller one. */
  public Query atMost(String variable, Object value) {
    return compare(variable, ".lte", value);
  }

  /** Keeps those that started at a time or later. */
  public Query from(Instant time) {
    return with(Parameter.FROM, "", time.toString());
  }

  /** Keeps those that started before a time. */
  public Query before(Instant time) {
    return with(Parameter.TO, "", time.toString());
  }

  /** Keeps the instances that have a status. An inbox does not take it. */
  public Query status(Instance.Status status) {
    return with(Parameter.STATUS, "", status.wireName());
  }

  /** Keeps the instances that have a business key. An inbox does not take it. */
  public Query businessKey(String key) {
    return with(Parameter.BUSINESS_KEY, "", key);
  }

  /** Lists what the caller has finished or forwarded. Only an inbox takes it. */
  public Query done() {
    return with(Parameter.VIEW, "", "done");
  }

  /** Orders by a key such as {@code dueAt} or {@code var.amount}; a leading minus reverses it. */
  public Query sort(String key) {
    return with(Parameter.SORT, "", key);
  }

  /** Sets how many one request fetches: 50 by default, 1000 at most. */
  public Query pageSize(int size) {
    return with(Parameter.LIMIT, "", Integer.toString(size));
  }

  <A> Call<A> addTo(Call<A> call) {
    Call<A> filtered = call;
    for (Parameter.Value value : values) {
      filtered = filtered.with(value);
    }
    return filtered;
  }

  private Query compare(String variable, String operator, Object value) {
    Object plain = Variables.of(Map.of(variable, value)).asMap().get(variable);
    return with(
        Parameter.VARIABLE,
        "." + variable + operator,
        plain instanceof BigDecimal number ? number.toPlainString() : plain.toString());
  }

  private Query with(Parameter parameter, String suffix, String text) {
    Parameter.Value added =
        new Parameter.Value(parameter, suffix, Objects.requireNonNull(text, parameter.wireName));
    // The server takes several values of a variable as alternatives, and one of anything else.
    Stream<Parameter.Value> kept =
        values.stream()
            .filter(old -> old.parameter() != parameter || parameter == Parameter.VARIABLE);
    return new Query(Stream.concat(kept, Stream.of(added)).toList());
  }
}
