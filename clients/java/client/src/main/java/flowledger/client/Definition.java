package flowledger.client;

import java.util.List;

/** One version of a workflow, with the warnings that it got. */
public record Definition(
    String definitionId, long version, String versionId, String name, List<Problem> problems) {}
