// Package planted makes fake secrets at run time, for tests that look for leaks.
package planted

// Secret is a fake credential.
type Secret struct {
	Kind  string
	Value string
	// Line holds Value as a program would. That of a private key has several lines.
	Line string
}

// Secrets returns one secret of each kind. The same seed gives the same secrets.
func Secrets(seed uint64) []Secret { return nil }
