package flowledger.testserver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The real server on a free loopback port, shared by the tests of one JVM and ended with it. */
public final class TestServer {
  /** The root token. */
  public static final String TOKEN = UUID.randomUUID().toString();

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static String shared;

  private TestServer() {}

  /** Gives the shared server's URL, once it listens. */
  public static synchronized String url() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** Starts one more server, with more flags, and gives its URL. */
  public static String start(String... flags) {
    String binary = System.getenv("FLOWLEDGER_BINARY");
    if (binary == null) {
      throw new IllegalStateException(
          "FLOWLEDGER_BINARY is not set; name a built server in it, or run: go test ./tests/java");
    }
    try {
      Path data = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "server");
      List<String> command =
          new ArrayList<>(
              List.of(
                  binary, "serve", "--json", "--listen", "127.0.0.1:0", "--data", data.toString()));
      command.addAll(List.of(flags));
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      // A developer's own settings could name a real log.
      builder.environment().keySet().removeIf(name -> name.startsWith("FLOWLEDGER_"));
      builder.environment().put("FLOWLEDGER_ADMIN_TOKEN", TOKEN);
      Process server = builder.start();
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> server.destroyForcibly().onExit().join()));
      return awaitUrl(server.inputReader(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Adds a user with roles, and gives a token of theirs. */
  public static String token(String user, String... roles) {
    call("PUT", "/v1/users/" + user, JSON.valueToTree(Map.of("roles", roles)).toString());
    return call("POST", "/v1/tokens", JSON.valueToTree(Map.of("user", user)).toString())
        .get("token")
        .asText();
  }

  /** Gives the OpenAPI document that the server serves. */
  public static JsonNode openApi() {
    return call("GET", "/openapi.json", "");
  }

  /** Waits until a condition holds, asking again whenever an event is added to the log. */
  public static void await(BooleanSupplier condition) {
    await("default", condition);
  }

  /** Waits in the same way on another tenant's log. */
  public static void await(String tenant, BooleanSupplier condition) {
    String now =
        HTTP.sendAsync(request("/v1/me").build(), HttpResponse.BodyHandlers.discarding())
            .join()
            .headers()
            .firstValue("Flowledger-Position")
            .orElseThrow();
    HttpRequest follow =
        request("/v1/events?after=" + now)
            .header("Flowledger-Tenant", tenant)
            .header("Accept", "text/event-stream")
            .build();
    try (Stream<String> lines =
        HTTP.sendAsync(follow, HttpResponse.BodyHandlers.ofLines()).join().body()) {
      Iterator<String> events = lines.iterator();
      long began = System.nanoTime();
      while (!condition.getAsBoolean()) {
        while (!events.next().isEmpty()) {
          if (Duration.ofNanos(System.nanoTime() - began).toSeconds() > 40) {
            throw new AssertionError("the condition never came to hold");
          }
        }
      }
    }
  }

  private static String awaitUrl(BufferedReader log) throws IOException {
    StringJoiner said = new StringJoiner("\n");
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      if (line.contains("\"msg\":\"listening\"")) {
        Thread copier = new Thread(() -> log.lines().forEach(System.err::println));
        copier.setDaemon(true);
        copier.start();
        return JSON.readTree(line).get("url").asText();
      }
      said.add(line);
    }
    throw new IOException("the server did not start: " + said);
  }

  private static JsonNode call(String method, String path, String body) {
    HttpRequest request =
        request(path).method(method, HttpRequest.BodyPublishers.ofString(body)).build();
    HttpResponse<String> answer =
        HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    if (answer.statusCode() / 100 != 2) {
      throw new AssertionError(path + ": " + answer.body());
    }
    try {
      return JSON.readTree(answer.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url() + path))
        .header("Authorization", "Bearer " + TOKEN);
  }
}
