package flowledger.delegates;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Implements an interface of whichever engine the application has, by the names of its methods. */
record Facade(Class<?> type, Methods methods) implements InvocationHandler {
  /** Answers the calls of an interface. */
  interface Methods {
    Object call(Method method, Object[] arguments);
  }

  static <T> T of(Class<T> type, Methods methods) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(), new Class<?>[] {type}, new Facade(type, methods)));
  }

  /** Gives what is behind an object, or null if it is no facade. */
  static Methods behind(Object object) {
    boolean isProxy = object != null && Proxy.isProxyClass(object.getClass());
    return isProxy && Proxy.getInvocationHandler(object) instanceof Facade facade
        ? facade.methods
        : null;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) {
    if (method.getDeclaringClass() != Object.class) {
      return methods.call(method, arguments == null ? new Object[0] : arguments);
    }
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      default -> "Flowledger's " + type.getSimpleName();
    };
  }
}
