import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.sql.DataSource;
import org.activiti.bpmn.model.FlowElement;
import org.activiti.bpmn.model.ImplementationType;
import org.activiti.bpmn.model.Process;
import org.activiti.bpmn.model.ServiceTask;
import org.activiti.bpmn.model.UserTask;
import org.activiti.engine.ProcessEngine;
import org.activiti.engine.delegate.BpmnError;
import org.activiti.engine.delegate.JavaDelegate;
import org.activiti.engine.impl.bpmn.parser.BpmnParse;
import org.activiti.engine.impl.bpmn.parser.handler.AbstractBpmnParseHandler;
import org.activiti.engine.impl.cfg.StandaloneProcessEngineConfiguration;
import org.activiti.engine.impl.identity.Authentication;

/** What {@link Judge} needs of Activiti 7 that other engines spell differently. */
final class Vendor {
  static final String TIMERS = "ACT_RU_TIMER_JOB";

  final StandaloneProcessEngineConfiguration settings = new StandaloneProcessEngineConfiguration();
  final ProcessEngine engine;

  Vendor(DataSource database, String dialect, Function<String, Judge.Work> work) {
    JavaDelegate worker =
        execution -> {
          Judge.Work result = work.apply(execution.getCurrentActivityId());
          if (result != null && result.error() != null) {
            throw new BpmnError(result.error());
          }
          if (result != null) {
            execution.setVariables(result.variables());
          }
        };
    settings.setBeans(Map.of("worker", worker));
    settings.setDataSource(database).setDatabaseType(dialect).setDatabaseSchemaUpdate("true");
    settings.setPreBpmnParseHandlers(List.of(new WithoutApplication()));
    engine = settings.buildProcessEngine();
  }

  static void actAs(String user) {
    Authentication.setAuthenticatedUserId(user);
  }

  void fire(String timer) {
    engine.getManagementService().moveTimerToExecutableJob(timer);
    engine.getManagementService().executeJob(timer);
  }

  void hire(String id, String first, String last, String group) {
    throw new UnsupportedOperationException("Activiti 7 keeps no users");
  }

  /** Gives every service task to the worker, and takes out the listeners that are classes. */
  private static final class WithoutApplication extends AbstractBpmnParseHandler<Process> {
    @Override
    protected Class<Process> getHandledType() {
      return Process.class;
    }

    @Override
    protected void executeParse(BpmnParse parse, Process process) {
      process.getExecutionListeners().clear();
      for (FlowElement element : process.findFlowElementsOfType(FlowElement.class)) {
        element.getExecutionListeners().removeIf(l -> !l.getImplementation().contains("execution"));
        if (element instanceof UserTask task) {
          task.getTaskListeners().clear();
        }
        if (element instanceof ServiceTask task) {
          task.setType(null);
          task.getFieldExtensions().clear();
          task.setImplementationType(ImplementationType.IMPLEMENTATION_TYPE_DELEGATEEXPRESSION);
          task.setImplementation("${worker}");
        }
      }
    }
  }
}
