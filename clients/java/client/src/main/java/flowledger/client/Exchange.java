package flowledger.client;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One HTTP request. */
record Exchange(
    String method, URI uri, Map<String, String> headers, byte[] body, Duration timeout) {
  /** What came back. The names of its headers are in lower case. */
  record Answer(int status, Map<String, String> headers, byte[] body) {
    Optional<Long> number(String header) {
      try {
        return Optional.ofNullable(headers.get(header.toLowerCase(Locale.ROOT)))
            .map(Long::parseUnsignedLong);
      } catch (NumberFormatException e) {
        return Optional.empty();
      }
    }
  }

  Answer over(HttpClient http) throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri)
            .timeout(timeout)
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    headers.forEach(request::header);
    HttpResponse<byte[]> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    Map<String, String> answered = new HashMap<>();
    response
        .headers()
        .map()
        .forEach((name, values) -> answered.put(name.toLowerCase(Locale.ROOT), values.get(0)));
    return new Answer(response.statusCode(), answered, response.body());
  }
}
