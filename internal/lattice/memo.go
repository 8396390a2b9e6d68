package lattice

import (
	"math"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/spatial/r2"
)

// Memo keeps a value for each node, for any number of goroutines. The zero value is ready.
//
// An integral reads it at every node, and spent a third of its time in a Go map. So this is a
// table with linear probing, whose reads take no lock: a slot is filled once and never changed.
type Memo[T any] struct {
	slots  atomic.Pointer[slots[T]]
	write  sync.Mutex
	filled int
}

// slots has a length that is a power of two, and is under half full.
type slots[T any] []slot[T]

type slot[T any] struct {
	// node may be read once value is not nil.
	node  float64
	value atomic.Pointer[T]
}

// find returns the slot where x is or belongs, and its value.
func (s slots[T]) find(x float64) (*slot[T], *T) {
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴ divided by the golden ratio
	// A node's low bits are all zero, and adding zero turns −0 into 0.
	for i := math.Float64bits(x+0) >> 32 * golden >> 40; ; i++ {
		at := &s[i&uint64(len(s)-1)]
		if value := at.value.Load(); value == nil || at.node == x {
			return at, value
		}
	}
}

// put returns the value at x, which is the given one if there was none.
func (s slots[T]) put(x float64, value *T) *T {
	at, kept := s.find(x)
	if kept != nil {
		return kept
	}
	at.node = x
	at.value.Store(value)
	return value
}

// Load returns the value at x, or nil.
func (m *Memo[T]) Load(x float64) (value *T) {
	if s := m.slots.Load(); s != nil {
		_, value = s.find(x)
	}
	return value
}

// Store keeps value at x unless another is already there, and returns the one kept.
func (m *Memo[T]) Store(x float64, value *T) *T {
	m.write.Lock()
	defer m.write.Unlock()
	var old slots[T]
	if s := m.slots.Load(); s != nil {
		old = *s
	}
	if 2*m.filled >= len(old) {
		grown := make(slots[T], max(2*len(old), 16))
		for i := range old {
			if value := old[i].value.Load(); value != nil {
				grown.put(old[i].node, value)
			}
		}
		m.slots.Store(&grown)
	}
	kept := m.slots.Load().put(x, value)
	if kept == value {
		m.filled++
	}
	return kept
}

// Ensure returns the value at x, which is a new zero value if there was none.
func (m *Memo[T]) Ensure(x float64) *T {
	if value := m.Load(x); value != nil {
		return value
	}
	return m.Store(x, new(T))
}

// PlaneMemo is a Memo for the nodes of a plane.
type PlaneMemo[T any] struct{ rows Memo[Memo[T]] }

// Load returns the value at p, or nil.
func (m *PlaneMemo[T]) Load(p r2.Vec) *T {
	if row := m.rows.Load(p.Y); row != nil {
		return row.Load(p.X)
	}
	return nil
}

// Store keeps value at p unless another is already there, and returns the one kept.
func (m *PlaneMemo[T]) Store(p r2.Vec, value *T) *T {
	return m.rows.Ensure(p.Y).Store(p.X, value)
}
