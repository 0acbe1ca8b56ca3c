package flowledger.client;

import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A client of one Flowledger server. It is immutable and safe to share, and each call sees what
 * earlier calls of it, and of the clients derived from it, have written.
 *
 * <p>A call that is refused, or gets no answer, throws {@link FlowledgerException}. Reads and
 * commands are first repeated while the fault may pass; a command keeps one idempotency key
 * throughout, so it takes effect once.
 */
public final class Flowledger {
  private final Transport transport;

  private Flowledger(Transport transport) {
    this.transport = transport;
  }

  /** Gives a client with the default settings. It does not contact the server. */
  public static Flowledger connect(String url, String token) {
    return builder(url, token).build();
  }

  /** Begins a client for a server at a URL such as {@code http://127.0.0.1:8080}. */
  public static Builder builder(String url, String token) {
    return new Builder(url, token);
  }

  /**
   * Gives a client that acts for a person, as a member of these groups too. The token must be an
   * admin's or an application's.
   */
  public Flowledger as(String user, String... groups) {
    for (String group : groups) {
      if (group.contains(",")) {
        throw new IllegalArgumentException(
            "the group \"" + group + "\" has a comma, which separates groups; give each by itself");
      }
    }
    String joined = groups.length == 0 ? null : Header.GROUPS.checked(String.join(",", groups));
    return new Flowledger(
        transport.with(Header.USER, Header.USER.checked(user)).with(Header.GROUPS, joined));
  }

  /**
   * Gives a client for one command, which takes effect once even if this program is restarted and
   * sends it again.
   */
  public Flowledger withIdempotencyKey(String key) {
    return new Flowledger(
        transport.with(Header.IDEMPOTENCY_KEY, Header.IDEMPOTENCY_KEY.checked(key)));
  }

  /** Saves and publishes the definitions in a YAML, JSON, BPMN or Elsa file. */
  public List<Definition> deploy(byte[] file, DeployOption... options) {
    Call<Page<Definition>> call = Routes.DEPLOY.call().with(Parameter.PUBLISH, "true");
    for (DeployOption option : options) {
      call = call.with(option.parameter, "true");
    }
    return transport.send(call.withBody(file)).items();
  }

  /** Gives the file of a version, as it was uploaded. */
  public byte[] source(String definitionId, long version) {
    return transport.send(
        Routes.SOURCE.call(definitionId).with(Parameter.VERSION, Long.toString(version)));
  }

  /**
   * Gives the types of job that a definition offers, in a set that the caller may change. Every
   * version but a draft counts, since instances may still run on it.
   */
  public Set<String> jobTypes(String definitionId) {
    Set<String> types = new TreeSet<>();
    for (Wire.Version listed : new Pages<>(transport, Routes.VERSIONS.call(definitionId))) {
      if (!listed.isDraft()) {
        String version = Long.toString(listed.version());
        Wire.Version whole =
            transport.send(Routes.VERSION.call(definitionId).with(Parameter.VERSION, version));
        whole.model().nodes().forEach(node -> node.addJobTypes(types));
      }
    }
    return types;
  }

  /** Starts an instance, and runs it up to its first wait. */
  public Instance start(Start start) {
    return transport.send(Routes.START.call().withBody(start));
  }

  /** Reads an instance, with its variables, open work items and incidents. */
  public Instance instance(String id) {
    return transport.send(Routes.INSTANCE.call(id));
  }

  /** Lists instances, newest first. A page is fetched when the iteration reaches it. */
  public Iterable<Instance> instances(Query query) {
    return new Pages<>(transport, query.addTo(Routes.INSTANCES.call()));
  }

  /** Cancels an instance, or withdraws it if the caller started it. The comment may be null. */
  public Instance cancel(String instanceId, String comment) {
    return transport.send(Routes.CANCEL.call(instanceId).withBody(new Wire.Cancel(comment)));
  }

  /** Holds an instance's work items, timers and jobs. */
  public Instance suspend(String instanceId) {
    return transport.send(Routes.SUSPEND.call(instanceId));
  }

  /** Lets a suspended instance go on. */
  public Instance resume(String instanceId) {
    return transport.send(Routes.RESUME.call(instanceId));
  }

  /** Tries again each step that has an incident. */
  public Instance retry(String instanceId) {
    return transport.send(Routes.RETRY.call(instanceId));
  }

  /** Replaces the variables that are given, and answers with all of the instance's. */
  public Variables setVariables(String instanceId, Map<String, ?> variables) {
    return transport.send(Routes.SET_VARIABLES.call(instanceId).withBody(Variables.of(variables)));
  }

  /** Lists an instance's visits to nodes, oldest first. */
  public Iterable<Visit> trail(String instanceId) {
    return new Pages<>(transport, Routes.TRAIL.call(instanceId));
  }

  /** Adds a comment to an instance. */
  public Comment comment(String instanceId, String text) {
    return transport.send(Routes.COMMENT.call(instanceId).withBody(new Wire.NewComment(text)));
  }

  /** Lists the comments on an instance. */
  public Iterable<Comment> comments(String instanceId) {
    return new Pages<>(transport, Routes.COMMENTS.call(instanceId));
  }

  /** Sends a message, and says which instances it reached or started. */
  public Delivery send(Message message) {
    return transport.send(Routes.SEND.call().withBody(message));
  }

  /** Lists the caller's open work items, oldest first. */
  public Iterable<WorkItem> inbox(Query query) {
    return new Pages<>(transport, query.addTo(Routes.INBOX.call()));
  }

  /** Reads a work item, with the actions that are open to the caller. */
  public WorkItem workItem(String id) {
    return transport.send(Routes.WORK_ITEM.call(id));
  }

  /** Approves or rejects a work item. An imported task is completed by approving it. */
  public Instance finish(String itemId, Finish finish) {
    return transport.send(Routes.FINISH.call(itemId).withBody(finish));
  }

  /** Takes a work item from the other candidates. */
  public Instance claim(String itemId) {
    return transport.send(Routes.CLAIM.call(itemId));
  }

  /** Gives a claimed work item back to its candidates. */
  public Instance release(String itemId) {
    return transport.send(Routes.RELEASE.call(itemId));
  }

  /** Hands a work item to someone else. The comment may be null. */
  public Instance forward(String itemId, String user, String comment) {
    return transport.send(Routes.FORWARD.call(itemId).withBody(new Wire.Handover(user, comment)));
  }

  /** Asks one more person to decide a work item's task. The comment may be null. */
  public Instance addSigner(String itemId, String user, String comment) {
    return transport.send(
        Routes.ADD_SIGNER.call(itemId).withBody(new Wire.AddSigner(user, comment)));
  }

  /** Sends an instance back to one of its item's {@link WorkItem#returnTo} nodes. */
  public Instance returnTo(String itemId, String node, String comment) {
    return transport.send(Routes.RETURN.call(itemId).withBody(new Wire.Handover(node, comment)));
  }

  /** Begins a worker. The token's user needs the role {@code worker}. */
  public Worker.Builder worker() {
    // One key cannot stand for many commands.
    return new Worker.Builder(transport.with(Header.IDEMPOTENCY_KEY, null));
  }

  /** The settings of a client. */
  public static final class Builder {
    private final URI server;
    private final Map<Header, String> headers = new EnumMap<>(Header.class);
    private HttpClient http;
    private Duration timeout = Duration.ofSeconds(30);
    private int attempts = 5;

    private Builder(String url, String token) {
      server = URI.create(url.replaceAll("/+$", ""));
      boolean isHttp = "http".equals(server.getScheme()) || "https".equals(server.getScheme());
      boolean isPlain =
          server.getUserInfo() == null && server.getQuery() == null && server.getFragment() == null;
      if (!isHttp || !isPlain || server.getHost() == null) {
        throw new IllegalArgumentException(
            "the server's address is not a plain http or https URL; write it like"
                + " http://127.0.0.1:8080");
      }
      headers.put(
          Header.AUTHORIZATION,
          "Bearer " + Header.AUTHORIZATION.checked(token == null ? null : token.strip()));
    }

    /** Names the tenant, which only the root token may choose. */
    public Builder tenant(String tenant) {
      headers.put(Header.TENANT, Header.TENANT.checked(tenant));
      return this;
    }

    /** Sets the HTTP client, for a proxy or a certificate authority of one's own. */
    public Builder httpClient(HttpClient http) {
      if (http.followRedirects() != HttpClient.Redirect.NEVER) {
        throw new IllegalArgumentException(
            "following a redirect would turn a command into a read; build the HttpClient with"
                + " Redirect.NEVER");
      }
      this.http = http;
      return this;
    }

    /** Sets how long one attempt waits for its answer. The default is 30 seconds. */
    public Builder timeout(Duration timeout) {
      if (timeout.toMillis() < 1) {
        throw new IllegalArgumentException("the timeout is " + timeout + "; make it positive");
      }
      this.timeout = timeout;
      return this;
    }

    /** Sets how often a call is tried. The default is 5. */
    public Builder attempts(int attempts) {
      if (attempts < 1) {
        throw new IllegalArgumentException("attempts is " + attempts + "; give 1 for no retries");
      }
      this.attempts = attempts;
      return this;
    }

    /** Gives the client. It does not contact the server. */
    public Flowledger build() {
      HttpClient chosen =
          http != null
              ? http
              : HttpClient.newBuilder()
                  .version(HttpClient.Version.HTTP_1_1)
                  .connectTimeout(timeout)
                  .build();
      return new Flowledger(
          new Transport(server, chosen, timeout, attempts, Map.copyOf(headers), new AtomicLong()));
    }
  }
}
