package flowledger.delegates;

import org.junit.jupiter.api.Nested;

class EnginesTest {
  @Nested
  class Activiti5 extends Contract {
    Activiti5() {
      super("activiti", "5.22.0");
    }
  }

  @Nested
  class Activiti6 extends Contract {
    Activiti6() {
      super("activiti", "6.0.0");
    }
  }

  @Nested
  class Activiti7 extends Contract {
    Activiti7() {
      super("activiti", "7.1.0.M6");
    }
  }

  @Nested
  class Flowable6 extends Contract {
    Flowable6() {
      super("flowable", "6.8.0");
    }
  }

  @Nested
  class Flowable7 extends Contract {
    Flowable7() {
      super("flowable", "7.0.1");
    }
  }
}
