package flowledger.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import flowledger.testserver.TestServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands between a client and the real server, and loses or changes the answers it is told to. */
final class Relay implements AutoCloseable {
  /** Gives the body to pass on, or null for a 502. The server has done the request by then. */
  interface Meddler {
    String pass(String path, String answer);
  }

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Relay(Meddler meddler) throws IOException {
    server.setExecutor(threads);
    server.createContext("/", exchange -> relay(exchange, meddler));
    server.start();
  }

  Flowledger.Builder client() {
    return Flowledger.builder(
        "http://127.0.0.1:" + server.getAddress().getPort(), TestServer.TOKEN);
  }

  private void relay(HttpExchange exchange, Meddler meddler) throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(TestServer.url() + exchange.getRequestURI()))
            .method(
                exchange.getRequestMethod(),
                HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
    for (Header header : Header.values()) {
      exchange
          .getRequestHeaders()
          .getOrDefault(header.wireName, List.of())
          .forEach(value -> request.header(header.wireName, value));
    }
    try (exchange) {
      HttpResponse<String> answer =
          http.send(request.build(), HttpResponse.BodyHandlers.ofString());
      String passed = meddler.pass(exchange.getRequestURI().getPath(), answer.body());
      exchange.sendResponseHeaders(passed == null ? 502 : answer.statusCode(), 0);
      exchange.getResponseBody().write(Objects.toString(passed, "Bad Gateway").getBytes(UTF_8));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    server.stop(0);
  }
}
