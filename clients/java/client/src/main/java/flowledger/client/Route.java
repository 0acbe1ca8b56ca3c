package flowledger.client;

import com.fasterxml.jackson.databind.JavaType;
import java.util.List;
import java.util.Set;

/**
 * All that the client assumes about one route. A {@link Call} keeps within it, and a test compares
 * it with the server's OpenAPI document.
 *
 * @param body is {@code Void} for none, and {@code byte[]} for a file
 * @param keyed says that the route takes an idempotency key
 */
record Route<A>(
    String method,
    String path,
    Class<?> body,
    JavaType answer,
    boolean keyed,
    Set<Parameter> parameters) {
  Call<A> call() {
    return new Call<>(this, null, List.of(), null);
  }

  Call<A> call(String id) {
    if (id == null || id.isEmpty()) {
      throw new IllegalArgumentException("the id for " + path + " is empty; give one");
    }
    return new Call<>(this, id, List.of(), null);
  }

  boolean isRepeatable() {
    return keyed || method.equals("GET");
  }
}
