package review

import "unicode/utf8"

// Limits on a change. Input past them is refused by name.
const (
	MaxChangedFiles = 10_000
	MaxChangedLines = 1_000_000
	MaxFileBytes    = 5 << 20
)

// Limits on a finding's text, in characters.
const (
	MaxTitle       = 120
	MaxBody        = 4000
	MaxQuote       = 2000
	MaxReplacement = 4000
	MaxDeclaration = 256
	MaxMessage     = 1000
)

// bytesPerToken is low for source code on purpose: an estimate reserves budget
// and sizes slices, so it should err high.
const bytesPerToken = 3

// EstimateTokens says how many tokens a text of that many bytes may take.
func EstimateTokens(bytes int) int {
	return (bytes + bytesPerToken - 1) / bytesPerToken
}

const clipMark = "…"

// Clip shortens text to at most limit characters, and marks the cut.
func Clip(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	end := 0
	for range limit - 1 {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return text[:end] + clipMark
}
