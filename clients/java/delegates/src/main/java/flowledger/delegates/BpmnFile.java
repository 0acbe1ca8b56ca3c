package flowledger.delegates;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * What a job does not say about its element. It is empty for a version that is not BPMN.
 *
 * @param ties lead from a compensation handler to its boundary event, and from that to its task
 */
record BpmnFile(Map<String, Drawn> elements, List<Use> uses, Map<String, String> ties) {
  /** An element's attributes, each of which may be null. */
  record Drawn(String name, String assignee, String formKey) {}

  /** A task or a listener that names a class or a bean. A fixed field's expression is empty. */
  record Use(String jobType, String element, String event, Map<String, String> fields) {}

  static BpmnFile parse(byte[] source) {
    BpmnFile file = new BpmnFile(new HashMap<>(), new ArrayList<>(), new HashMap<>());
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      var parser = factory.newDocumentBuilder();
      parser.setErrorHandler(new DefaultHandler());
      file.add(parser.parse(new ByteArrayInputStream(source)).getDocumentElement(), null);
      return file;
    } catch (SAXException e) {
      return file;
    } catch (IOException | ParserConfigurationException e) {
      throw new IllegalStateException("the definition's file cannot be read; save it as UTF-8", e);
    }
  }

  Drawn element(String id) {
    return elements.getOrDefault(id, new Drawn(null, null, null));
  }

  boolean declaresField(Run run, String name) {
    return usesBy(run).stream().anyMatch(use -> use.fields().containsKey(name));
  }

  /** Gives a field's expression, unless it is fixed or the job's own input must stand for it. */
  Optional<String> fieldExpression(Run run, String name) {
    Map<String, Object> inputs = run.job.inputs().asMap();
    List<String> written =
        usesBy(run).stream()
            .map(use -> use.fields().get(name))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    // Among several, only one that the server has passed on as it is written can be told apart.
    return written.stream()
        .filter(text -> !text.isEmpty() && inputs.containsKey(name))
        .filter(text -> written.size() == 1 || text.equals(inputs.get(name)))
        .findFirst();
  }

  /** The job of a listener on a flow, or on the process, names another element than its own. */
  private List<Use> usesBy(Run run) {
    List<Use> alike =
        uses.stream()
            .filter(
                use ->
                    use.jobType().equals(run.job.type())
                        && Objects.equals(use.event(), run.event()))
            .toList();
    List<Use> exact = alike.stream().filter(use -> isAt(use, run.element())).toList();
    return exact.isEmpty() ? alike : exact;
  }

  /** The job of a compensation handler names the task that it undoes. */
  private boolean isAt(Use use, String element) {
    return element.equals(use.element()) || element.equals(ties.get(ties.get(use.element())));
  }

  private void add(Element element, String around) {
    boolean isOwn =
        element.hasAttribute("id")
            && !element.getLocalName().matches(".*(Listener|EventDefinition)");
    String id = isOwn ? element.getAttribute("id") : around;
    if (isOwn) {
      elements.putIfAbsent(
          id,
          new Drawn(
              attribute(element, "name"),
              attribute(element, "assignee"),
              attribute(element, "formKey")));
    }
    if (element.getLocalName().equals("boundaryEvent")) {
      ties.put(id, element.getAttribute("attachedToRef"));
    } else if (element.getLocalName().equals("association")) {
      ties.put(element.getAttribute("targetRef"), element.getAttribute("sourceRef"));
    }
    String bean = attribute(element, "delegateExpression");
    String jobType =
        bean == null
            ? attribute(element, "class")
            : bean.replaceAll("^[$#]\\{\\s*(.*?)\\s*}$", "$1");
    if (jobType != null) {
      uses.add(new Use(jobType, id, attribute(element, "event"), fields(element)));
    }
    children(element).forEach(child -> add(child, id));
  }

  private static Map<String, String> fields(Element owner) {
    Map<String, String> fields = new HashMap<>();
    children(owner)
        .flatMap(
            child ->
                child.getLocalName().equals("extensionElements")
                    ? children(child)
                    : Stream.of(child))
        .filter(child -> child.getLocalName().equals("field"))
        .forEach(field -> fields.put(field.getAttribute("name"), expression(field)));
    return fields;
  }

  private static String expression(Element field) {
    String nested =
        children(field)
            .filter(child -> child.getLocalName().equals("expression"))
            .map(Element::getTextContent)
            .findFirst()
            .orElse("");
    return Objects.requireNonNullElse(attribute(field, "expression"), nested.strip());
  }

  /** Ignores the namespace, which differs from engine to engine. */
  private static String attribute(Element element, String name) {
    var attributes = element.getAttributes();
    for (int i = 0; i < attributes.getLength(); i++) {
      if (name.equals(attributes.item(i).getLocalName())
          && !attributes.item(i).getNodeValue().isBlank()) {
        return attributes.item(i).getNodeValue().strip();
      }
    }
    return null;
  }

  private static Stream<Element> children(Element parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNextSibling)
        .filter(Element.class::isInstance)
        .map(Element.class::cast);
  }
}
