package flowledger.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/**
 * Sends a request whose headers are not ASCII, on a connection of its own. The JDK's client writes
 * a question mark for each such character, so it would act for another person.
 */
final class Utf8Headers {
  private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] (\\d{3}).*");

  private Utf8Headers() {}

  static Exchange.Answer send(Exchange request, HttpClient settings) throws IOException {
    refuseProxy(request.uri(), settings);
    boolean isSecure = request.uri().getScheme().equals("https");
    String host = request.uri().getHost();
    int port = request.uri().getPort() >= 0 ? request.uri().getPort() : isSecure ? 443 : 80;
    int timeout = (int) Math.min(request.timeout().toMillis(), Integer.MAX_VALUE);
    try (Socket plain = new Socket()) {
      plain.connect(new InetSocketAddress(host, port), timeout);
      plain.setSoTimeout(timeout);
      plain.setTcpNoDelay(true);
      try (Socket socket = isSecure ? secure(plain, host, settings) : plain) {
        write(request, socket.getOutputStream());
        return read(new BufferedInputStream(socket.getInputStream()));
      }
    } catch (IllegalArgumentException e) {
      throw new IOException("the answer has a malformed length", e);
    }
  }

  private static void refuseProxy(URI uri, HttpClient settings) {
    ProxySelector proxies = settings.proxy().orElseGet(ProxySelector::getDefault);
    if (proxies != null
        && proxies.select(uri).stream().anyMatch(proxy -> proxy.type() == Proxy.Type.HTTP)) {
      throw new IllegalArgumentException(
          "a user, group, tenant or key that is not ASCII cannot go through a forward proxy; exempt"
              + " "
              + uri.getHost()
              + " from it");
    }
  }

  private static Socket secure(Socket plain, String host, HttpClient settings) throws IOException {
    SSLSocket socket =
        (SSLSocket)
            settings
                .sslContext()
                .getSocketFactory()
                .createSocket(plain, host, plain.getPort(), true);
    SSLParameters parameters = settings.sslParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    return socket;
  }

  private static void write(Exchange request, OutputStream out) throws IOException {
    URI uri = request.uri();
    StringJoiner head = new StringJoiner("\r\n", "", "\r\n\r\n");
    head.add(
        request.method()
            + " "
            + uri.getRawPath()
            + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery())
            + " HTTP/1.1");
    head.add("Host: " + uri.getRawAuthority())
        .add("Connection: close")
        .add("Content-Length: " + request.body().length);
    request.headers().forEach((name, value) -> head.add(name + ": " + value));
    out.write(head.toString().getBytes(UTF_8));
    out.write(request.body());
    out.flush();
  }

  private static Exchange.Answer read(InputStream in) throws IOException {
    Matcher status = STATUS.matcher(line(in));
    if (!status.matches()) {
      throw new IOException("the answer is not HTTP");
    }
    Map<String, String> headers = new HashMap<>();
    for (String line = line(in); !line.isEmpty(); line = line(in)) {
      String[] parts = line.split(":", 2);
      headers.put(parts[0].toLowerCase(Locale.ROOT), parts[parts.length - 1].strip());
    }
    return new Exchange.Answer(Integer.parseInt(status.group(1)), headers, body(in, headers));
  }

  private static byte[] body(InputStream in, Map<String, String> headers) throws IOException {
    if (!"chunked".equalsIgnoreCase(headers.get("transfer-encoding"))) {
      String length = headers.get("content-length");
      return length == null ? in.readAllBytes() : exactly(in, Integer.parseInt(length));
    }
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (int size = chunkSize(in); size > 0; size = chunkSize(in)) {
      body.write(exactly(in, size));
      line(in);
    }
    return body.toByteArray();
  }

  private static int chunkSize(InputStream in) throws IOException {
    return Integer.parseInt(line(in).split(";", 2)[0].strip(), 16);
  }

  private static byte[] exactly(InputStream in, int size) throws IOException {
    byte[] bytes = in.readNBytes(size);
    if (bytes.length < size) {
      throw new EOFException("the answer was cut short");
    }
    return bytes;
  }

  private static String line(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (byte next = exactly(in, 1)[0]; next != '\n'; next = exactly(in, 1)[0]) {
      line.write(next);
    }
    return line.toString(UTF_8).strip();
  }
}
