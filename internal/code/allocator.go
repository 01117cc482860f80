package code

/*
#include <stddef.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
*/
import "C"

// The Go binding routes each of tree-sitter's allocations through a callback into
// Go, which ends in the same malloc and costs more than the parsing does. It has
// no way to turn that off, so this puts tree-sitter's default back.
func init() { C.ts_set_allocator(nil, nil, nil, nil) }
