package code

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// selves are the words for a method's own receiver or type.
var selves = setOf("self this cls Self static")

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func isWordByte(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || b == '_' || b >= utf8.RuneSelf
}

// Words yields the runs of letters, digits and underscores in a text.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(text); i++ {
			if word := firstWord(text[i:]); word != "" {
				if !yield(word) {
					return
				}
				i += len(word)
			}
		}
	}
}

// HasWord reports whether the word is one of the text's Words.
func HasWord(text, word string) bool {
	for end := 0; word != ""; {
		i := strings.Index(text[end:], word)
		if i < 0 {
			break
		}
		start := end + i
		if end = start + len(word); (start == 0 || !isWordByte(text[start-1])) && (end == len(text) || !isWordByte(text[end])) {
			return true
		}
	}
	return false
}

func firstWord(text string) string {
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[:end]
}

// cutLastWord splits off the word that ends the text, which may be empty.
func cutLastWord(text string) (before, word string) {
	start := len(text)
	for start > 0 && isWordByte(text[start-1]) {
		start--
	}
	return text[:start], text[start:]
}

// trimTypeArguments drops a trailing <T> or ::<T>.
func trimTypeArguments(text string) string {
	if !strings.HasSuffix(text, ">") {
		return text
	}
	for i, depth := len(text)-1, 0; i >= 0; i-- {
		switch text[i] {
		case '>':
			depth++
		case '<':
			if depth--; depth == 0 {
				return strings.TrimSuffix(text[:i], "::")
			}
		}
	}
	return text
}

// callBefore reads the call whose name ends the text. Languages spell that so
// much alike that one reading serves them all.
func callBefore(text string) (Call, bool) {
	text = trimTypeArguments(text[max(0, len(text)-2*maxName):])
	// Ruby's names may end in ? or !, and are matched without.
	before, name := cutLastWord(strings.TrimRight(text, "?!"))
	if name == "" || len(name) > maxName {
		return Call{}, false
	}
	for _, separator := range []string{".", "->", "::"} {
		receiver, found := strings.CutSuffix(before, separator)
		if !found || strings.HasSuffix(receiver, ".") {
			continue
		}
		// In Ruby, Order.new.total is a call on an Order.
		receiver = strings.TrimSuffix(receiver, ".new")
		_, qualifier := cutLastWord(trimTypeArguments(strings.TrimRight(receiver, "?!& \t\r\n")))
		switch {
		case qualifier == "":
			qualifier = Expression
		case name == "new" && separator == ".":
			return Call{Name: qualifier}, true
		}
		return Call{Name: name, Qualifier: qualifier}, true
	}
	return Call{Name: name}, true
}

var namePunctuation = strings.NewReplacer(
	"::", ".", ":", ".", ".prototype.", ".", "module.exports.", "", "exports.", "", "this.", "", "self.", "",
	"&", "", `"`, "", "'", "", "?", "", "!", "", "#", "")

// plainName writes a declared name with dots and without type arguments. It is
// empty if the text is a pattern or an expression instead.
func plainName(text string) string {
	if len(text) > maxName {
		return ""
	}
	if head, _, generic := strings.Cut(text, "<"); generic && !strings.HasSuffix(head, "operator") {
		text = head + text[max(len(head), strings.LastIndexByte(text, '>')+1):]
	}
	if !strings.Contains(text, "operator") && strings.ContainsAny(text, "{[(,") || strings.Contains(text, "\n") {
		return ""
	}
	return strings.Trim(namePunctuation.Replace(text), ". ")
}
