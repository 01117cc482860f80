package code

import "strings"

// maxHeader is the longest line that may open a declaration.
const maxHeader = 400

var (
	functionWords = setOf("func fun fn def defp defmacro function sub rpc define")
	typeWords     = setOf("class struct interface enum trait object protocol extension module defmodule record type " +
		"message service contract actor")
	modifiers = setOf("public private protected internal fileprivate open static final abstract override virtual sealed " +
		"partial async export default pub crate unsafe extern inline suspend data case mutating local readonly " +
		"operator infix companion annotation value implicit typedef const declare")
	statementWords = setOf("if else elif elseif unless for foreach while until do switch when match case catch try return " +
		"throw raise new await yield using lock with assert not and or in echo print defer go guard synchronized " +
		"import from delete typeof sizeof function func fixed")
)

// Declares guesses, in any language, which name a line declares. It is empty if none.
func Declares(line string) string {
	name, _, _ := header(strings.TrimSpace(line))
	_, short := SplitName(name)
	return short
}

// header reads a trimmed line as the start of a declaration. It is sure if a
// keyword says so, and not if only the line's shape does.
func header(line string) (name string, kind Kind, sure bool) {
	if len(line) > maxHeader {
		return "", 0, false
	}
	if name, kind = keywordHeader(line); name != "" {
		return name, kind, true
	}
	if name = assignedFunction(line); name != "" {
		return name, Function, true
	}
	return shapedHeader(line), Function, false
}

// keywordHeader reads lines such as "public final class Cart" and "fun total(".
func keywordHeader(line string) (string, Kind) {
	for line != "" {
		line = strings.TrimPrefix(line, "#")
		annotation := line != "" && line[0] == '@'
		word := firstWord(strings.TrimPrefix(line, "@"))
		rest := strings.TrimPrefix(line, "@")[len(word):]
		rest = strings.TrimPrefix(rest, "(crate)")
		if word == "" || !strings.HasPrefix(rest, " ") {
			break
		}
		line = strings.TrimLeft(rest, " ")
		next := firstWord(line)
		stacked := (typeWords[next] || functionWords[next]) && strings.HasPrefix(line[len(next):], " ")
		switch {
		case functionWords[word]:
			return nameAfterKeyword(line), Function
		case typeWords[word] && !stacked && next != "var" && !statementWords[next]:
			return nameAfterKeyword(line), Type
		case !annotation && !modifiers[word] && !typeWords[word]:
			return "", 0
		}
	}
	return "", 0
}

func nameAfterKeyword(text string) string {
	// Go has a receiver before the name, and Kotlin has type parameters.
	for _, brackets := range []string{"()", "<>"} {
		if strings.HasPrefix(text, brackets[:1]) {
			_, text, _ = strings.Cut(text, brackets[1:]+" ")
		}
	}
	if firstWord(text) == "" {
		return ""
	}
	end := 0
	for end < len(text) && (isWordByte(text[end]) || strings.IndexByte(".:-", text[end]) >= 0) {
		end++
	}
	name, _, _ := strings.Cut(strings.ReplaceAll(text[:end], "::", "."), ": ")
	return plainName(name)
}

// assignedFunction reads lines such as "export const total = (cart) => {".
func assignedFunction(line string) string {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(line, "export "), "const ")
	if !ok {
		return ""
	}
	_, value, _ := strings.Cut(rest, " = ")
	value = strings.TrimPrefix(value, "async ")
	if value == "(" || strings.HasPrefix(value, "function") || strings.HasPrefix(value, "(") && strings.Contains(value, "=>") {
		return firstWord(rest)
	}
	return ""
}

// shapedHeader reads lines such as "Task<int> Total(Cart cart)" and "total() {".
func shapedHeader(line string) string {
	front, _, found := strings.Cut(line, "(")
	if !found || firstWord(line) == "" || statementWords[firstWord(line)] || strings.ContainsAny(front, `="'{}+-/|!;)$`) {
		return ""
	}
	before, name := cutLastWord(trimTypeArguments(strings.TrimRight(front, " ")))
	if owner, qualified := strings.CutSuffix(before, "::"); qualified {
		before, owner = cutLastWord(owner)
		name = owner + "." + name
	}
	typ := strings.TrimRight(before, " *&")
	switch {
	case name == "" || statementWords[name] || strings.HasSuffix(before, "&& "):
	case before == "":
		if strings.HasSuffix(line, "{") && strings.Count(line, "(") == strings.Count(line, ")") || line == name+"()" {
			return plainName(name)
		}
	case typ != before && !strings.ContainsAny(typ[len(typ)-1:], ",:.<"):
		return plainName(name)
	}
	return ""
}
