package flowledger.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import flowledger.testserver.TestServer;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  @Test
  void aNameThatIsNotAsciiTravelsOnlyToATrustedServer(@TempDir Path folder) throws Exception {
    char[] password = "password".toCharArray();
    Path store = folder.resolve("store.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    assertEquals(
        0,
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-alias",
                "server",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                "password")
            .start()
            .waitFor());
    var keys = KeyStore.getInstance(store.toFile(), password);
    String url =
        TestServer.start(
            "--tls-cert",
            pem(folder, "CERTIFICATE", keys.getCertificate("server").getEncoded()),
            "--tls-key",
            pem(folder, "PRIVATE KEY", keys.getKey("server", password).getEncoded()));
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(keys);
    var context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    HttpClient trusting = HttpClient.newBuilder().sslContext(context).build();

    Flowledger client = Flowledger.builder(url, TestServer.TOKEN).httpClient(trusting).build();
    Start start = Start.of(Fixtures.deploy(client, "expense.bpmn"));
    assertEquals("王", client.as("王").start(start).starter());

    Flowledger untrusting = Flowledger.builder(url, TestServer.TOKEN).attempts(1).build();
    Flowledger misnamed =
        Flowledger.builder(url.replace("127.0.0.1", "localhost"), TestServer.TOKEN)
            .httpClient(trusting)
            .attempts(1)
            .build();
    for (Flowledger refused : List.of(untrusting, misnamed)) {
      assertInstanceOf(
          SSLHandshakeException.class,
          assertThrows(FlowledgerException.class, () -> refused.as("王").start(start)).getCause());
    }
  }

  private static String pem(Path folder, String kind, byte[] content) throws IOException {
    String text =
        "-----BEGIN "
            + kind
            + "-----\n"
            + Base64.getMimeEncoder().encodeToString(content)
            + "\n-----END "
            + kind
            + "-----\n";
    return Files.writeString(folder.resolve(kind), text).toString();
  }
}
