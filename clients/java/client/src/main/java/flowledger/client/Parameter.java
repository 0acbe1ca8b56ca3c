package flowledger.client;

/** The query parameters that the client sends. */
enum Parameter {
  APPROVE_REJECT("approveReject"),
  BUSINESS_KEY("businessKey"),
  CURSOR("cursor"),
  DEFINITION_ID("definitionId"),
  FROM("from"),
  LIMIT("limit"),
  LISTENERS("listeners"),
  PUBLISH("publish"),
  SEARCH("q"),
  SORT("sort"),
  STARTER("starter"),
  STATUS("status"),
  TO("to"),
  VARIABLE("var"),
  VERSION("version"),
  VIEW("view");

  final String wireName;

  Parameter(String wireName) {
    this.wireName = wireName;
  }

  /** A parameter's value. The suffix follows the name, as in {@code var.amount.gte}. */
  record Value(Parameter parameter, String suffix, String text) {}
}
