package lattice

import (
	"maps"
	"math"
	"sync"
	"sync/atomic"
)

// Memo keeps a value for each node, for any number of goroutines. Reads take no
// lock: a write replaces the map, which stays small. The zero value is ready.
type Memo[T any] struct {
	values atomic.Pointer[map[uint64]*T]
	write  sync.Mutex
}

// Load returns the value at x, or nil.
func (m *Memo[T]) Load(x float64) *T {
	if values := m.values.Load(); values != nil {
		return (*values)[math.Float64bits(x)]
	}
	return nil
}

// Store keeps value at x unless another is already there, and returns the one kept.
func (m *Memo[T]) Store(x float64, value *T) *T {
	m.write.Lock()
	defer m.write.Unlock()
	if kept := m.Load(x); kept != nil {
		return kept
	}
	values := map[uint64]*T{}
	if old := m.values.Load(); old != nil {
		values = maps.Clone(*old)
	}
	values[math.Float64bits(x)] = value
	m.values.Store(&values)
	return value
}
