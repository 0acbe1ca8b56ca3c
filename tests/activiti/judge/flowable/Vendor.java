import java.util.Map;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flowable.common.engine.impl.identity.Authentication;
import org.flowable.engine.ProcessEngine;
import org.flowable.engine.delegate.BpmnError;
import org.flowable.engine.delegate.JavaDelegate;
import org.flowable.engine.impl.cfg.StandaloneProcessEngineConfiguration;

/** What {@link Judge} needs of Flowable 6 and 7 that other engines spell differently. */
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
    settings.setDisableEventRegistry(true);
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
    var people = engine.getIdentityService();
    var user = people.newUser(id);
    user.setFirstName(first);
    user.setLastName(last);
    user.setEmail(id + "@example.com");
    people.saveUser(user);
    people.saveGroup(people.newGroup(group));
    people.createMembership(id, group);
  }
}
