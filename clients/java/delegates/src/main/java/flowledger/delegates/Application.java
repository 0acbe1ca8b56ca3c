package flowledger.delegates;

import flowledger.client.Flowledger;
import flowledger.client.Instance;
import flowledger.client.Variables;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What all jobs share.
 *
 * @param readers give the variables whose type was declared, by name
 * @param files are by the id of their version
 */
record Application(
    Flowledger client,
    Function<String, Object> beans,
    Map<String, Function<Variables, Object>> readers,
    ClassLoader loader,
    Map<String, BpmnFile> files) {
  BpmnFile fileOf(Instance instance) {
    return files.computeIfAbsent(
        instance.versionId(),
        id -> BpmnFile.parse(client.source(instance.definitionId(), instance.version())));
  }

  /** Gives the first of some classes that exists, without running any code of it. */
  Optional<Class<?>> find(String... names) {
    for (String name : names) {
      try {
        return Optional.of(Class.forName(name, false, loader));
      } catch (ClassNotFoundException e) {
        continue;
      }
    }
    return Optional.empty();
  }
}
