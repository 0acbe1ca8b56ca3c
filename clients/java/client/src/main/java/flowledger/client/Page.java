package flowledger.client;

import java.util.List;

/** A part of a list. The last one has no {@code next}. */
record Page<T>(List<T> items, String next) {}
