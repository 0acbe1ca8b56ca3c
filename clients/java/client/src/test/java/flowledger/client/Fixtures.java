package flowledger.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import flowledger.testserver.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;

/** The shared server, and definitions on it. */
final class Fixtures {
  static final Flowledger ADMIN = Flowledger.connect(TestServer.url(), TestServer.TOKEN);

  private Fixtures() {}

  /** Deploys a file under a new name, which is also the type of its job. */
  static String deploy(Flowledger client, String resource) {
    String name = "d" + UUID.randomUUID().toString().replace("-", "");
    try (InputStream file = Fixtures.class.getResourceAsStream("/" + resource)) {
      String text =
          new String(file.readAllBytes(), UTF_8)
              .replace("NAME", name)
              .replace("\"expense\"", "\"" + name + "\"");
      return client.deploy(text.getBytes(UTF_8), DeployOption.APPROVE_REJECT).get(0).definitionId();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String deploy(String resource) {
    return deploy(ADMIN, resource);
  }

  static Instance await(Instance instance, Predicate<Instance> condition) {
    TestServer.await(() -> condition.test(ADMIN.instance(instance.id())));
    return ADMIN.instance(instance.id());
  }

  static Instance completed(Instance instance) {
    return await(instance, now -> now.status() == Instance.Status.COMPLETED);
  }

  static <T> List<T> all(Iterable<T> items) {
    return StreamSupport.stream(items.spliterator(), false).toList();
  }
}
