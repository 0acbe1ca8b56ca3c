package flowledger.client;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends calls, repeats those that may be repeated, and turns refusals into exceptions.
 *
 * @param position is the furthest point of the log that any answer has named
 */
record Transport(
    URI server,
    HttpClient http,
    Duration timeout,
    int attempts,
    Map<Header, String> headers,
    AtomicLong position) {
  /** Sets a header, or with null removes it. */
  Transport with(Header header, String value) {
    Map<Header, String> changed = new EnumMap<>(headers);
    changed.compute(header, (key, old) -> value);
    return new Transport(server, http, timeout, attempts, changed, position);
  }

  /** Gives a transport for a caller that does its own repeating. */
  Transport once(Duration within) {
    return new Transport(server, http, within, 1, headers, position);
  }

  <A> A send(Call<A> call) {
    Map<Header, String> sent = new EnumMap<>(headers);
    if (call.route().keyed()) {
      sent.putIfAbsent(Header.IDEMPOTENCY_KEY, UUID.randomUUID().toString());
    } else {
      sent.remove(Header.IDEMPOTENCY_KEY);
    }
    Backoff backoff = new Backoff();
    try {
      for (int attempt = 1; ; attempt++) {
        try {
          return read(call.route(), exchange(call, sent));
        } catch (FlowledgerException refusal) {
          boolean isSafe = call.route().isRepeatable() || refusal.status() == 429;
          if (attempt >= attempts || !isSafe || !refusal.isTemporary()) {
            throw refusal;
          }
          backoff.pause(refusal);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new FlowledgerException(
          0, "interrupted", "the thread was interrupted; a command may still have taken effect", e);
    }
  }

  private Exchange.Answer exchange(Call<?> call, Map<Header, String> sent)
      throws InterruptedException {
    Map<String, String> named = new LinkedHashMap<>();
    sent.forEach((header, value) -> named.put(header.wireName, header.encoded(value)));
    named.put(Header.ENCODING.wireName, "percent");
    if (position.get() != 0) {
      named.put(Header.POSITION.wireName, Long.toUnsignedString(position.get()));
    }
    byte[] body = call.body() == null ? new byte[0] : call.body();
    if (body.length > 0) {
      named.put(
          "Content-Type",
          call.route().body() == byte[].class ? "application/octet-stream" : "application/json");
    }
    try {
      Exchange.Answer answer =
          new Exchange(
                  call.route().method(), URI.create(server + call.target()), named, body, timeout)
              .over(http);
      answer.number(Header.POSITION.wireName).ifPresent(this::advance);
      return answer;
    } catch (IOException e) {
      throw new FlowledgerException(
          0,
          "unavailable",
          "no answer from " + server + " (" + e + "); check the address, and that the server runs",
          e);
    }
  }

  private void advance(long seen) {
    position.updateAndGet(known -> Long.compareUnsigned(seen, known) > 0 ? seen : known);
  }

  private <A> A read(Route<A> route, Exchange.Answer answer) {
    if (answer.status() / 100 != 2) {
      throw refusal(answer);
    }
    if (route.answer().hasRawClass(byte[].class)) {
      return Json.WIRE.convertValue(answer.body(), route.answer());
    }
    try {
      return Json.WIRE.readValue(answer.body(), route.answer());
    } catch (IOException e) {
      throw foreign(answer, e);
    }
  }

  private FlowledgerException refusal(Exchange.Answer answer) {
    try {
      Wire.Refusal refusal = Json.WIRE.readValue(answer.body(), Wire.Refusal.class);
      if (refusal == null || refusal.code() == null) {
        return foreign(answer, null);
      }
      return new FlowledgerException(
          answer.status(), refusal, Duration.ofSeconds(answer.number("Retry-After").orElse(0L)));
    } catch (IOException e) {
      return foreign(answer, e);
    }
  }

  private FlowledgerException foreign(Exchange.Answer answer, IOException cause) {
    return new FlowledgerException(
        answer.status(),
        answer.status() >= 500 ? "unavailable" : "unexpected_answer",
        "the answer with status "
            + answer.status()
            + " is not Flowledger's; check "
            + server
            + " and any proxy before it",
        cause);
  }

  @Override
  public String toString() {
    return server.toString(); // The headers hold the token.
  }
}
