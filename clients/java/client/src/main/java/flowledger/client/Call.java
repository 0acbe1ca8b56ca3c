package flowledger.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** One use of a route. */
record Call<A>(Route<A> route, String id, List<Parameter.Value> query, byte[] body) {
  Call<A> with(Parameter parameter, String text) {
    return with(new Parameter.Value(parameter, "", text));
  }

  Call<A> with(Parameter.Value value) {
    if (!route.parameters().contains(value.parameter())) {
      throw new IllegalArgumentException(
          route.path()
              + " has no filter \""
              + value.parameter().wireName
              + "\"; leave it out of the query");
    }
    return new Call<>(route, id, Stream.concat(query.stream(), Stream.of(value)).toList(), body);
  }

  Call<A> withBody(Object content) {
    Object declared = route.body().cast(Objects.requireNonNull(content));
    return new Call<>(
        route, id, query, declared instanceof byte[] file ? file : Json.write(declared));
  }

  /** Gives the path and the query, encoded. */
  String target() {
    // An id that is all dots would otherwise be a step along the path.
    String path =
        id == null ? route.path() : route.path().replace("{id}", encode(id).replace(".", "%2E"));
    StringJoiner target = new StringJoiner("&", path + "?", "").setEmptyValue(path);
    for (Parameter.Value value : query) {
      target.add(encode(value.parameter().wireName + value.suffix()) + "=" + encode(value.text()));
    }
    return target.toString();
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
