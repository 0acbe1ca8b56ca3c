package flowledger.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import flowledger.testserver.TestServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** All that the client uses is in the server's document. The server may offer more. */
class OpenApiTest {
  private static final Map<Class<?>, String> TYPES =
      Map.of(
          String.class,
          "string",
          Instant.class,
          "string",
          Duration.class,
          "string",
          byte[].class,
          "string",
          long.class,
          "integer",
          Long.class,
          "integer",
          boolean.class,
          "boolean",
          List.class,
          "array");

  private final JsonNode document = TestServer.openApi();
  private final List<String> drift = new ArrayList<>();

  @Test
  void everyRouteFieldAndTypeIsInTheDocument() throws IllegalAccessException {
    assertNotEquals(0, Routes.class.getDeclaredFields().length);
    for (var field : Routes.class.getDeclaredFields()) {
      check((Route<?>) field.get(null));
    }
    checkType(
        "refusal",
        Json.WIRE.constructType(Wire.Refusal.class),
        document.at("/components/schemas/Refusal"),
        false,
        new HashSet<>());
    assertEquals(List.of(), drift);
  }

  @Test
  void driftIsNoticed() {
    ((ObjectNode) document.at("/components/schemas/RenewJob/properties")).remove("for");
    ((ObjectNode) document.at("/components/schemas/RenewJob"))
        .withArrayProperty("required")
        .add("reason");
    ((ObjectNode) document.at("/components/schemas/JobLease/properties/leaseEnds"))
        .put("type", "integer");
    check(Routes.RENEW);
    assertEquals(
        List.of(
            "/v1/jobs/{id}/renew body.for is missing",
            "/v1/jobs/{id}/renew body needs reason",
            "/v1/jobs/{id}/renew answer.leaseEnds is no string"),
        drift);
  }

  private void check(Route<?> route) {
    JsonNode operation =
        document.path("paths").path(route.path()).path(route.method().toLowerCase(Locale.ROOT));
    List<String> offered = new ArrayList<>();
    operation.path("parameters").forEach(parameter -> offered.add(parameter.path("name").asText()));
    route
        .parameters()
        .forEach(
            parameter ->
                expect(offered.contains(parameter.wireName), route.path() + " lacks " + parameter));
    for (Header header : EnumSet.complementOf(EnumSet.of(Header.AUTHORIZATION))) {
      boolean isSent = header != Header.IDEMPOTENCY_KEY || route.keyed();
      expect(!isSent || offered.contains(header.wireName), route.path() + " lacks " + header);
    }
    if (route.body() == Void.class) {
      expect(!operation.at("/requestBody/required").asBoolean(), route.path() + " needs a body");
    } else {
      checkType(
          route.path() + " body",
          Json.WIRE.constructType(route.body()),
          operation.path("requestBody").findPath("schema"),
          true,
          new HashSet<>());
    }
    JsonNode answers = operation.path("responses");
    JsonNode success = answers.path(answers.has("201") ? "201" : "200");
    if (route.answer().hasRawClass(byte[].class)) {
      expect(success.has("content"), route.path() + " gives no file");
    } else {
      checkType(
          route.path() + " answer",
          route.answer(),
          success.findPath("schema"),
          false,
          new HashSet<>());
    }
  }

  private void checkType(
      String where, JavaType type, JsonNode given, boolean isSent, Set<JavaType> around) {
    JsonNode schema = resolve(given);
    if (schema.isMissingNode()) {
      drift.add(where + " is missing");
      return;
    }
    String wanted = type.isEnumType() ? "string" : TYPES.getOrDefault(type.getRawClass(), "object");
    expect(schema.path("type").toString().contains('"' + wanted + '"'), where + " is no " + wanted);
    expect(
        !type.hasRawClass(Instant.class) || schema.path("format").asText().equals("date-time"),
        where + " is no time");
    if (type.isCollectionLikeType() || type.isMapLikeType()) {
      checkType(
          where + "[]",
          type.getContentType(),
          schema.path(type.isMapLikeType() ? "additionalProperties" : "items"),
          isSent,
          around);
    } else if (type.isRecordType() && around.add(type)) {
      checkRecord(where, type, schema, isSent, around);
      around.remove(type);
    }
  }

  private void checkRecord(
      String where, JavaType type, JsonNode schema, boolean isSent, Set<JavaType> around) {
    var description =
        isSent
            ? Json.WIRE.getSerializationConfig().introspect(type)
            : Json.WIRE.getDeserializationConfig().introspect(type);
    Set<String> names = new HashSet<>();
    for (var property : description.findProperties()) {
      names.add(property.getName());
      checkType(
          where + "." + property.getName(),
          property.getPrimaryType(),
          schema.path("properties").path(property.getName()),
          isSent,
          around);
    }
    schema
        .path("required")
        .forEach(
            name ->
                expect(
                    !isSent || names.contains(name.asText()), where + " needs " + name.asText()));
  }

  private JsonNode resolve(JsonNode schema) {
    if (schema.has("oneOf")) {
      return resolve(schema.path("oneOf").path(0));
    }
    return schema.has("$ref") ? document.at(schema.get("$ref").asText().substring(1)) : schema;
  }

  private void expect(boolean holds, String otherwise) {
    if (!holds) {
      drift.add(otherwise);
    }
  }
}
