package triggers

import (
	"path"
	"strings"
)

// syntax is as much of a language as it takes to tell code from comments and strings.
type syntax struct {
	comments []string
	// open and shut enclose a block comment.
	open, shut string
	// quotes end with their line, and longQuotes may span lines.
	quotes     string
	longQuotes []string
	// program is false for scripts, configuration and SQL, whose names mean little.
	program bool
}

var (
	slashes = syntax{comments: []string{"//"}, open: "/*", shut: "*/", quotes: `"'`, longQuotes: []string{`"""`, "`"}, program: true}
	php     = syntax{comments: []string{"//", "# "}, open: "/*", shut: "*/", quotes: `"'`, program: true}
	hashes  = syntax{comments: []string{"#"}, open: "\n=begin", shut: "\n=end", quotes: `"'`, longQuotes: []string{`"""`, `'''`}, program: true}
	config  = syntax{comments: []string{"#"}, quotes: `"'`}
	sql     = syntax{comments: []string{"--", "# "}, open: "/*", shut: "*/", quotes: `'`}
	xml     = syntax{open: "<!--", shut: "-->"}
)

func syntaxOf(name string) *syntax {
	name = strings.ToLower(path.Base(name))
	switch strings.TrimPrefix(path.Ext(name), ".") {
	case "go", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "java", "kt", "kts", "scala", "groovy",
		"cs", "rs", "swift", "dart", "c", "h", "cc", "cpp", "cxx", "hpp", "m", "mm", "sol":
		return &slashes
	case "php":
		return &php
	case "py", "rb", "rake", "ex", "exs", "pl", "pm":
		return &hashes
	case "yaml", "yml", "json", "toml", "ini", "cfg", "conf", "properties", "env", "tf", "hcl", "sh", "bash", "ps1", "mk":
		return &config
	case "sql", "ddl", "psql", "pgsql", "cql":
		return &sql
	case "xml":
		return &xml
	}
	if hasPrefix(name, "dockerfile", "containerfile", "makefile") {
		return &config
	}
	return nil
}

// strip returns the lines without comments, and the lines without comments and
// strings. What it takes out becomes spaces, so columns keep their meaning.
func (x *syntax) strip(lines []string) (code, bare []string) {
	text := strings.Join(lines, "\n")
	withStrings, without := []byte(text), []byte(text)
	for i := 0; i < len(text); {
		length, comment := x.token(text, i)
		switch {
		case comment:
			blank(withStrings[i : i+length])
			blank(without[i : i+length])
		case length > 2:
			blank(without[i+1 : i+length-1])
		}
		i += length
	}
	return strings.Split(string(withStrings), "\n"), strings.Split(string(without), "\n")
}

func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}

// token measures the comment, string or plain character at text[i].
func (x *syntax) token(text string, i int) (length int, comment bool) {
	rest := text[i:]
	switch c := rest[0]; {
	case c == ' ' || isLower(lower(c)):
		return 1, false
	case c == '\\':
		return min(2, len(rest)), false
	case hasPrefix(rest, x.comments...) && (x != &config || i == 0 || text[i-1] <= ' '):
		return through(rest, 0, "\n"), true
	case x.open != "" && strings.HasPrefix(rest, x.open):
		return through(rest, len(x.open), x.shut), true
	case hasPrefix(rest, "#[cfg(test)]\nmod tests {", "#[cfg(test)]\nmod test {"):
		return through(rest, 0, "\n}"), true // Rust keeps its tests in the file that they test
	case strings.HasPrefix(rest, "<<"):
		return heredoc(rest), false
	}
	for _, quote := range x.longQuotes {
		if strings.HasPrefix(rest, quote) {
			return through(rest, len(quote), quote), x == &hashes && isDocstring(text[:i])
		}
	}
	if strings.IndexByte(x.quotes, rest[0]) >= 0 {
		return quoted(rest), false
	}
	return 1, false
}

// through is the length of text up to the end of the first mark after skip, or all of it.
func through(text string, skip int, mark string) int {
	if i := strings.Index(text[skip:], mark); i >= 0 {
		return skip + i + len(mark)
	}
	return len(text)
}

// quoted measures a string on one line. A quote that stays open is an apostrophe or a lifetime.
func quoted(text string) int {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 1
}

// heredoc measures Ruby's <<~SQL and PHP's <<<SQL, up to the line that repeats the name.
func heredoc(text string) int {
	if !hasPrefix(text, "<<~", "<<-", "<<<") {
		return 2
	}
	name := strings.TrimLeft(text[3:], `'"`)
	name = name[:len(name)-len(strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"))]
	if name == "" {
		return 2
	}
	length := 0
	for line := range strings.Lines(text) {
		if length > 0 && strings.HasPrefix(strings.TrimSpace(line), name) {
			break
		}
		length += len(line)
	}
	return length
}

// isDocstring reports whether a long string after this text is a statement of its own.
func isDocstring(before string) bool {
	before = strings.TrimSuffix(before, "r")
	if strings.HasSuffix(before, "doc ") {
		return true // Elixir's @doc and @moduledoc
	}
	before = strings.TrimRight(before, " \t")
	return before == "" || strings.HasSuffix(before, "\n") && !hasSuffix(strings.TrimSpace(before), "(", ",", "[", "=", "\\")
}
