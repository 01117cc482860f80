// Package headroom spares a short-lived program the garbage collections of its first
// megabytes, most of which fall in other packages' initialisation. It imports nothing,
// so it is initialised before them.
package headroom

// The collector first runs at twice this size. The pages are never touched, so they take no memory.
var ballast = make([]byte, 32<<20) //nolint:unused // It only has to be live.
