// Package memo keeps results by key, so that what an input names often is made once.
package memo

// Map is ready to use when zero. It is not safe for concurrent use.
type Map[K comparable, V any] map[K]V

// Get returns the value of key, which build makes the first time. A failure is not kept.
func (m *Map[K, V]) Get(key K, build func() (V, error)) (V, error) {
	if v, ok := (*m)[key]; ok {
		return v, nil
	}
	v, err := build()
	if err == nil {
		if *m == nil {
			*m = Map[K, V]{}
		}
		(*m)[key] = v
	}
	return v, err
}
