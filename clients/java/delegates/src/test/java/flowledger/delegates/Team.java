package flowledger.delegates;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A team's code, compiled against one engine's jars and loaded with them. */
final class Team {
  private static final Map<String, String> IN_FLOWABLE =
      Map.of(
          "org.activiti.engine.delegate.Expression",
              "org.flowable.common.engine.api.delegate.Expression",
          "org.activiti.engine.delegate.DelegateTask",
              "org.flowable.task.service.delegate.DelegateTask");

  private Team() {}

  /** The sources are written for Activiti 6. Only names that another engine lacks are replaced. */
  static URLClassLoader compile(String engine, String version) throws IOException {
    Path folder = Files.createDirectories(Path.of("target", "teams", engine + version));
    List<Path> classPath = new ArrayList<>(List.of(folder));
    list(Path.of("target", "engines")).stream()
        .filter(jar -> jar.toString().endsWith(version + ".jar"))
        .forEach(classPath::add);
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-g",
                "-proc:none",
                "-nowarn",
                "-d",
                folder.toString(),
                "-cp",
                classPath.stream()
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator))));
    for (Path source : list(Path.of("src", "test", "resources", "team"))) {
      arguments.add(
          Files.writeString(
                  folder.resolve(source.getFileName()),
                  port(Files.readString(source), engine, version))
              .toString());
    }
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, arguments.toArray(String[]::new)));
    List<URL> urls = new ArrayList<>();
    for (Path entry : classPath) {
      urls.add(entry.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), Team.class.getClassLoader());
  }

  private static String port(String source, String engine, String version) {
    if (engine.equals("activiti")) {
      return version.startsWith("5.")
          ? source.replace("getProcessInstanceBusinessKey", "getProcessBusinessKey")
          : source;
    }
    String ported = source;
    for (Map.Entry<String, String> moved : IN_FLOWABLE.entrySet()) {
      ported = ported.replace(moved.getKey(), moved.getValue());
    }
    return ported.replace("org.activiti", "org.flowable");
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
