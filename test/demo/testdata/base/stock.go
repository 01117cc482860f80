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
