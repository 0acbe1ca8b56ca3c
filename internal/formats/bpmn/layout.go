package bpmn

import (
	"math"
	"strconv"

	"github.com/flowledger/flowledger/model"
)

// layout is the file's diagram interchange. A file may hold several drawings,
// each with coordinates of its own, and a model keeps one.
type layout struct {
	shapes map[drawn]*model.Box
	edges  map[drawn][]model.Point
	// planes gives the first drawing that shows an element.
	planes map[string]*element
}

type drawn struct {
	plane *element
	id    string
}

func readLayout(root *element) layout {
	l := layout{shapes: map[drawn]*model.Box{}, edges: map[drawn][]model.Point{}, planes: map[string]*element{}}
	for diagram := range root.all(drawing, "BPMNDiagram") {
		plane := diagram.first(drawing, "BPMNPlane")
		for shape := range plane.all(drawing, "BPMNShape") {
			id, bounds := shape.ref("bpmnElement"), shape.first(drawing, "Bounds")
			if bounds == nil || id == "" {
				continue
			}
			l.shapes[drawn{plane, id}] = &model.Box{
				X: coordinate(bounds, "x"),
				Y: coordinate(bounds, "y"), Width: coordinate(bounds, "width"), Height: coordinate(bounds, "height"),
			}
			if l.planes[id] == nil {
				l.planes[id] = plane
			}
		}
		for edge := range plane.all(drawing, "BPMNEdge") {
			var points []model.Point
			for point := range edge.all(drawing, "waypoint") {
				points = append(points, model.Point{X: coordinate(point, "x"), Y: coordinate(point, "y")})
			}
			if id := edge.ref("bpmnElement"); id != "" && len(points) > 1 {
				l.edges[drawn{plane, id}] = points
			}
		}
	}
	return l
}

// plane picks the drawing of a process.
func (l layout) plane(process *element) *element {
	for _, e := range process.children {
		if plane := l.planes[e.attr("id")]; plane != nil && isFlowNode(e) {
			return plane
		}
	}
	return nil
}

func coordinate(e *element, name string) float64 {
	value, err := strconv.ParseFloat(e.attr(name), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return value
}
