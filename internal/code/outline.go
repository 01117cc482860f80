// Package code finds the declarations of a source file and the calls in it.
package code

import "assay.dev/assay/internal/review"

// Outline is what one file declares and calls.
type Outline struct {
	Declarations []Declaration
	Calls        []Call
	// ErrorLines are the lines that a real grammar could not parse.
	ErrorLines []int
}

// Declaration is a function, a method or a type.
type Declaration struct {
	review.Declaration
}

// Call is a use of a function or a type by name.
type Call struct {
	Name string
	Line int
}

// Parse outlines a file.
func Parse(path, text string) Outline { return Outline{} }

// Spans returns the declarations as a review.Version holds them.
func (o Outline) Spans() []review.Declaration {
	var spans []review.Declaration
	for _, d := range o.Declarations {
		spans = append(spans, d.Declaration)
	}
	return spans
}
