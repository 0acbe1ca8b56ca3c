package flowledger.client;

import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** A list that fetches each page when it is reached. Every iteration begins anew. */
record Pages<T>(Transport transport, Call<Page<T>> first) implements Iterable<T> {
  @Override
  public Iterator<T> iterator() {
    return new Iterator<>() {
      private Iterator<T> items = Collections.emptyIterator();
      private Call<Page<T>> following = first;

      @Override
      public boolean hasNext() {
        // A page before the last may be empty.
        while (!items.hasNext() && following != null) {
          Page<T> page = transport.send(following);
          items = page.items().iterator();
          following = page.next() == null ? null : first.with(Parameter.CURSOR, page.next());
        }
        return items.hasNext();
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return items.next();
      }
    };
  }
}
