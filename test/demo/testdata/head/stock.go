// Package stock counts what a shop has on its shelves.
package stock

// Shelf maps each product to how many are left.
type Shelf map[string]int

// Total counts the items on the shelf.
func (s Shelf) Total() int {
	total := 0
	for _, count := range s {
		total += count
	}
	return total
}

// Take removes items, and reports whether there were enough.
func (s Shelf) Take(product string, count int) bool {
	s[product] -= count
	return s[product] >= 0
}

func (s Shelf) Average() int {
	if len(s) == 0 {
		return 0
	}
	return s.Total() / len(s)
}
