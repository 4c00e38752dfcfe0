package ordering

import (
	"context"
	"slices"
)

const none = -1

// node is a variable of the quotient graph until it is eliminated, and then an
// element: the clique that its elimination leaves behind.
type node struct {
	// A variable lists its elements and then its variables. An element lists its variables.
	start            int
	elements, length int32
	// degree bounds the weight of a variable's neighbours. Of an element it is the weight of its variables.
	degree int32
	// next and previous chain the variables of one degree. While a variable is
	// next to the pivot they hold its hash chain and its hash instead.
	next, previous int32
	// follower chains the vertices that a variable stands for, as far as last.
	follower, last int32
}

// quotient is the state of the approximate minimum degree algorithm of Amestoy,
// Davis and Duff (1996).
type quotient struct {
	nodes []node
	lists []int32
	// weight is the number of vertices that a variable stands for: zero once it
	// is gone, and negated while it is next to the pivot.
	weight []int32
	// mark is zero for an absorbed element. Less stamp, it is the weight of an
	// element's variables that are not next to the pivot.
	mark  []int
	stamp int

	byDegree, byHash []int32
	lowest           int32
	interior         int32
	remaining        int32
}

// minimumDegree orders the first interior vertices of g, which it overwrites.
// The others count towards degrees, but are left to be eliminated later.
func minimumDegree(ctx context.Context, g adjacency, interior int) ([][]int32, error) {
	q := newQuotient(g, interior)
	order := make([]int32, 0, interior)
	var groups [][]int32
	for len(order) < interior {
		if len(groups)%16 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for q.byDegree[q.lowest] == none {
			q.lowest++
		}
		pivot := q.byDegree[q.lowest]
		q.eliminate(pivot)
		first := len(order)
		for v := pivot; v != none; v = q.nodes[v].follower {
			order = append(order, v)
		}
		groups = append(groups, order[first:])
	}
	return groups, nil
}

func newQuotient(g adjacency, interior int) *quotient {
	n := g.Len()
	buckets := 1
	for buckets < n {
		buckets *= 2
	}
	q := &quotient{
		nodes: make([]node, n), lists: g.edges, stamp: 2,
		weight: slices.Repeat([]int32{1}, n), mark: slices.Repeat([]int{1}, n),
		byDegree: slices.Repeat([]int32{none}, n+1), byHash: slices.Repeat([]int32{none}, buckets),
		interior: int32(interior), remaining: int32(n),
	}
	for v := range int32(n) {
		length := int32(len(g.Neighbors(v)))
		q.nodes[v] = node{start: g.start[v], length: length, degree: length, follower: none, last: v}
		q.enqueue(v)
	}
	return q
}

func (q *quotient) list(v int32) []int32 { return q.lists[q.nodes[v].start:][:q.nodes[v].length] }

func (q *quotient) enqueue(v int32) {
	if v >= q.interior {
		return
	}
	variable := &q.nodes[v]
	variable.previous, variable.next = none, q.byDegree[variable.degree]
	if variable.next != none {
		q.nodes[variable.next].previous = v
	}
	q.byDegree[variable.degree] = v
	q.lowest = min(q.lowest, variable.degree)
}

func (q *quotient) dequeue(v int32) {
	if v >= q.interior {
		return
	}
	variable := &q.nodes[v]
	if variable.next != none {
		q.nodes[variable.next].previous = variable.previous
	}
	if variable.previous != none {
		q.nodes[variable.previous].next = variable.next
	} else {
		q.byDegree[variable.degree] = variable.next
	}
}

// eliminate turns the pivot into an element, and brings its neighbours up to date.
func (q *quotient) eliminate(pivot int32) {
	q.dequeue(pivot)
	q.remaining -= q.weight[pivot]
	q.weight[pivot] = 0
	start := len(q.lists)
	own, elements := q.list(pivot), q.nodes[pivot].elements
	for _, e := range own[:elements] {
		if q.mark[e] != 0 {
			q.collect(q.list(e))
			q.mark[e] = 0
		}
	}
	q.collect(own[elements:])
	clique := q.lists[start:]

	q.measureElements(clique)
	size := int32(0)
	for _, v := range clique {
		q.prune(v, pivot)
		size -= q.weight[v]
	}
	q.stamp += len(q.nodes) + 1
	q.mergeTwins(clique)

	kept := clique[:0]
	for _, v := range clique {
		if weight := -q.weight[v]; weight > 0 {
			q.weight[v] = weight
			q.nodes[v].degree = min(q.nodes[v].degree+size, q.remaining) - weight
			q.enqueue(v)
			kept = append(kept, v)
		}
	}
	q.lists = q.lists[:start+len(kept)]
	element := &q.nodes[pivot]
	element.start, element.length, element.degree = start, int32(len(kept)), size
}

// collect appends to the pivot's clique those of the variables that are not yet in it.
func (q *quotient) collect(variables []int32) {
	for _, v := range variables {
		if q.weight[v] > 0 {
			q.weight[v] = -q.weight[v]
			q.lists = append(q.lists, v)
			q.dequeue(v)
		}
	}
}

// measureElements marks each element that meets the clique with the weight that it has outside.
func (q *quotient) measureElements(clique []int32) {
	mark, stamp := q.mark, q.stamp
	for _, v := range clique {
		weight := int(q.weight[v])
		for _, e := range q.list(v)[:q.nodes[v].elements] {
			if m := mark[e]; m >= stamp {
				mark[e] = m + weight
			} else if m != 0 {
				mark[e] = stamp + int(q.nodes[e].degree) + weight
			}
		}
	}
}

// prune drops from v's list all that the pivot's clique covers, adds the pivot,
// and leaves in v's degree the weight outside the clique. If there is none, v is
// eliminated with the pivot.
func (q *quotient) prune(v, pivot int32) {
	variable, list := &q.nodes[v], q.list(v)
	mark, weight := q.mark, q.weight
	kept, outside, hash := 0, 0, int32(0)
	for _, e := range list[:variable.elements] {
		if beyond := mark[e] - q.stamp; beyond > 0 {
			outside += beyond
			hash += e
			list[kept] = e
			kept++
		} else {
			mark[e] = 0
		}
	}
	elements := kept
	for _, u := range list[variable.elements:] {
		// Half of these are dropped, unpredictably, so the loop has no branch.
		live := -weight[u] >> 31
		outside += int(weight[u] & live)
		hash += u & live
		list[kept] = u
		kept -= int(live)
	}
	if outside == 0 && v < q.interior {
		q.remaining += weight[v]
		q.join(pivot, v)
		return
	}
	// The list lost the pivot or one of its elements, so there is room.
	list[kept] = list[elements]
	list[elements] = pivot
	variable.elements, variable.length = int32(elements+1), int32(kept+1)
	variable.degree = int32(min(int(variable.degree), outside))
	hash &= int32(len(q.byHash) - 1)
	variable.previous, variable.next = hash, q.byHash[hash]
	q.byHash[hash] = v
}

// join makes the vertices of v follow those of leader.
func (q *quotient) join(leader, v int32) {
	q.nodes[q.nodes[leader].last].follower = v
	q.nodes[leader].last = q.nodes[v].last
	q.weight[v] = 0
}

// mergeTwins makes one variable of any in the clique that have the same list.
func (q *quotient) mergeTwins(clique []int32) {
	for _, member := range clique {
		if q.weight[member] == 0 {
			continue
		}
		hash := q.nodes[member].previous
		for v := q.byHash[hash]; v != none && q.nodes[v].next != none; v = q.nodes[v].next {
			for _, u := range q.list(v) {
				q.mark[u] = q.stamp
			}
			for before, twin := v, q.nodes[v].next; twin != none; twin = q.nodes[twin].next {
				if !q.areTwins(v, twin) {
					before = twin
					continue
				}
				q.weight[v] += q.weight[twin]
				q.join(v, twin)
				q.nodes[before].next = q.nodes[twin].next
			}
			q.stamp++
		}
		q.byHash[hash] = none
	}
}

// areTwins compares u's list with that of v, whose entries bear the stamp.
func (q *quotient) areTwins(v, u int32) bool {
	if q.nodes[v].length != q.nodes[u].length || (v < q.interior) != (u < q.interior) {
		return false
	}
	for _, entry := range q.list(u) {
		if q.mark[entry] != q.stamp {
			return false
		}
	}
	return true
}
