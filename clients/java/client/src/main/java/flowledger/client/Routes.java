package flowledger.client;

import com.fasterxml.jackson.databind.JavaType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Every route that the client calls. */
final class Routes {
  static final Route<Page<Definition>> DEPLOY =
      new Route<>(
          "POST",
          "/v1/definitions",
          byte[].class,
          page(Definition.class),
          false,
          Set.of(Parameter.PUBLISH, Parameter.LISTENERS, Parameter.APPROVE_REJECT));
  static final Route<Wire.Version> VERSION =
      read("/v1/definitions/{id}", Wire.Version.class, Parameter.VERSION);
  static final Route<Page<Wire.Version>> VERSIONS =
      list("/v1/definitions/{id}/versions", Wire.Version.class);
  static final Route<byte[]> SOURCE =
      read("/v1/definitions/{id}/source", byte[].class, Parameter.VERSION);

  static final Route<Instance> START = command("/v1/instances", Start.class);
  static final Route<Instance> INSTANCE = read("/v1/instances/{id}", Instance.class);
  static final Route<Page<Instance>> INSTANCES =
      search("/v1/instances", Instance.class, Parameter.STATUS, Parameter.BUSINESS_KEY);
  static final Route<Instance> CANCEL = command("/v1/instances/{id}/cancel", Wire.Cancel.class);
  static final Route<Instance> SUSPEND = command("/v1/instances/{id}/suspend", Void.class);
  static final Route<Instance> RESUME = command("/v1/instances/{id}/resume", Void.class);
  static final Route<Instance> RETRY = command("/v1/instances/{id}/retry", Void.class);
  static final Route<Variables> SET_VARIABLES =
      new Route<>(
          "PATCH",
          "/v1/instances/{id}/variables",
          Variables.class,
          type(Variables.class),
          true,
          Set.of());
  static final Route<Page<Visit>> TRAIL = list("/v1/instances/{id}/trail", Visit.class);
  static final Route<Comment> COMMENT =
      command("/v1/instances/{id}/comments", Wire.NewComment.class, Comment.class);
  static final Route<Page<Comment>> COMMENTS = list("/v1/instances/{id}/comments", Comment.class);
  static final Route<Delivery> SEND = command("/v1/messages", Message.class, Delivery.class);

  static final Route<Page<WorkItem>> INBOX = search("/v1/inbox", WorkItem.class, Parameter.VIEW);
  static final Route<WorkItem> WORK_ITEM = read("/v1/work-items/{id}", WorkItem.class);
  static final Route<Instance> FINISH = command("/v1/work-items/{id}/finish", Finish.class);
  static final Route<Instance> CLAIM = command("/v1/work-items/{id}/claim", Void.class);
  static final Route<Instance> RELEASE = command("/v1/work-items/{id}/release", Void.class);
  static final Route<Instance> FORWARD =
      command("/v1/work-items/{id}/forward", Wire.Handover.class);
  static final Route<Instance> ADD_SIGNER =
      command("/v1/work-items/{id}/add-signer", Wire.AddSigner.class);
  static final Route<Instance> RETURN = command("/v1/work-items/{id}/return", Wire.Handover.class);

  static final Route<Page<Wire.LeasedJob>> ACTIVATE =
      new Route<>(
          "POST",
          "/v1/jobs/activate",
          Wire.Activate.class,
          page(Wire.LeasedJob.class),
          false,
          Set.of());
  static final Route<Wire.Renewed> RENEW =
      new Route<>(
          "POST",
          "/v1/jobs/{id}/renew",
          Wire.Renew.class,
          type(Wire.Renewed.class),
          false,
          Set.of());
  static final Route<Wire.Receipt> COMPLETE =
      command("/v1/jobs/{id}/complete", Wire.Complete.class, Wire.Receipt.class);
  static final Route<Wire.Receipt> FAIL =
      command("/v1/jobs/{id}/fail", Wire.Fail.class, Wire.Receipt.class);

  private Routes() {}

  private static Route<Instance> command(String path, Class<?> body) {
    return command(path, body, Instance.class);
  }

  private static <A> Route<A> command(String path, Class<?> body, Class<A> answer) {
    return new Route<>("POST", path, body, type(answer), true, Set.of());
  }

  private static <A> Route<A> read(String path, Class<A> answer, Parameter... parameters) {
    return new Route<>("GET", path, Void.class, type(answer), false, Set.of(parameters));
  }

  private static <T> Route<Page<T>> list(String path, Class<T> item) {
    return new Route<>("GET", path, Void.class, page(item), false, Set.of(Parameter.CURSOR));
  }

  private static <T> Route<Page<T>> search(String path, Class<T> item, Parameter... own) {
    Set<Parameter> all =
        EnumSet.of(
            Parameter.CURSOR,
            Parameter.LIMIT,
            Parameter.DEFINITION_ID,
            Parameter.STARTER,
            Parameter.SEARCH,
            Parameter.VARIABLE,
            Parameter.FROM,
            Parameter.TO,
            Parameter.SORT);
    all.addAll(List.of(own));
    return new Route<>("GET", path, Void.class, page(item), false, all);
  }

  private static JavaType type(Class<?> type) {
    return Json.WIRE.constructType(type);
  }

  private static JavaType page(Class<?> item) {
    return Json.WIRE.getTypeFactory().constructParametricType(Page.class, item);
  }
}
