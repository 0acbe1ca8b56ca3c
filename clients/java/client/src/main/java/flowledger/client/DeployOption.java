package flowledger.client;

/** How a BPMN file is imported. */
public enum DeployOption {
  /** Listeners become jobs. Without it they are dropped. */
  LISTENERS(Parameter.LISTENERS),
  /** Tasks get Approve and Reject, not the choices of the drawing. */
  APPROVE_REJECT(Parameter.APPROVE_REJECT);

  final Parameter parameter;

  DeployOption(Parameter parameter) {
    this.parameter = parameter;
  }
}
