// Package bucket brings together the items that have something in common.
package bucket

// By returns the items that have the same key together, in the order in which each key first comes.
func By[T any, K comparable](items []T, key func(T) K) (buckets [][]T) {
	places := map[K]int{}
	for _, item := range items {
		k := key(item)
		at, found := places[k]
		if !found {
			at = len(buckets)
			places[k] = at
			buckets = append(buckets, nil)
		}
		buckets[at] = append(buckets[at], item)
	}
	return buckets
}
