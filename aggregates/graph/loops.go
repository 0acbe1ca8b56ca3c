package graph

// markLoops marks each line whose target dominates its source.
func (g *Graph) markLoops() {
	root := len(g.Nodes)
	next := make([][]int, root+1)
	roots := append(g.entries(), g.Top.Listeners...)
	for _, n := range g.Nodes {
		for _, line := range n.Out {
			next[n.Index] = append(next[n.Index], line.To.Index)
		}
		for _, attached := range n.Attached {
			next[n.Index] = append(next[n.Index], attached.Index)
		}
		roots = append(roots, n.Body.roots()...)
	}
	for _, n := range roots {
		next[root] = append(next[root], n.Index)
	}
	g.dominators = dominatorTree(next, root)
	for _, n := range g.Nodes {
		for _, line := range n.Out {
			line.Loop = g.dominators.dominates(line.To.Index, n.Index)
		}
	}
}

// roots gives the nodes of a body that need no line to be reached.
func (b *Body) roots() []*Node {
	switch {
	case b == nil:
		return nil
	case b.Start == nil:
		return b.Listeners
	}
	return append([]*Node{b.Start}, b.Listeners...)
}

// dominators gives each vertex an interval that holds those of the vertices
// that it dominates. An unreachable vertex has an empty one.
type dominators struct{ first, size []int }

func (d dominators) dominates(a, b int) bool {
	return d.size[b] > 0 && d.first[a] <= d.first[b] && d.first[b] < d.first[a]+d.size[a]
}

// dominatorTree is Lengauer and Tarjan's algorithm with path compression, O(m log n).
func dominatorTree(next [][]int, root int) dominators {
	// From here on a vertex is its depth-first number, from 1; 0 is none.
	count := len(next) + 1
	number, vertex := make([]int, len(next)), make([]int, 1, count)
	parent, previous := make([]int, count), make([][]int, count)
	var search func(v int)
	search = func(v int) {
		number[v] = len(vertex)
		vertex = append(vertex, v)
		for _, w := range next[v] {
			if number[w] == 0 {
				search(w)
				parent[number[w]] = number[v]
			}
			previous[number[w]] = append(previous[number[w]], number[v])
		}
	}
	search(root)

	semi, best, ancestor, idom := make([]int, count), make([]int, count), make([]int, count), make([]int, count)
	for v := range count {
		semi[v], best[v] = v, v
	}
	var lowest func(v int) int
	lowest = func(v int) int {
		if above := ancestor[v]; ancestor[above] != 0 {
			if u := lowest(above); semi[u] < semi[best[v]] {
				best[v] = u
			}
			ancestor[v] = ancestor[above]
		}
		return best[v]
	}
	waiting := make([][]int, count)
	for w := len(vertex) - 1; w > 1; w-- {
		for _, v := range previous[w] {
			semi[w] = min(semi[w], semi[lowest(v)])
		}
		waiting[semi[w]] = append(waiting[semi[w]], w)
		ancestor[w] = parent[w]
		for _, v := range waiting[parent[w]] {
			idom[v] = lowest(v)
			if semi[idom[v]] >= semi[v] {
				idom[v] = parent[w]
			}
		}
		waiting[parent[w]] = nil
	}
	for w := 2; w < len(vertex); w++ {
		if idom[w] != semi[w] {
			idom[w] = idom[idom[w]]
		}
	}
	return intervals(vertex, idom, len(next))
}

// intervals relies on each vertex coming after its immediate dominator.
func intervals(vertex, idom []int, count int) dominators {
	d := dominators{first: make([]int, count), size: make([]int, count)}
	for w := len(vertex) - 1; w > 0; w-- {
		d.size[vertex[w]]++
		if w > 1 {
			d.size[vertex[idom[w]]] += d.size[vertex[w]]
		}
	}
	used := make([]int, count)
	for w := 2; w < len(vertex); w++ {
		v, above := vertex[w], vertex[idom[w]]
		d.first[v] = d.first[above] + 1 + used[above]
		used[above] += d.size[v]
	}
	return d
}
