package related

import (
	"go/token"
	"slices"
	"strings"
	"unicode"

	"assay.dev/assay/internal/code"
)

const (
	// maxNamesakes bounds the work for a name that very many files declare.
	maxNamesakes = 32
	maxOverloads = 2
)

// symbol is a declaration that calls may refer to.
type symbol struct {
	*code.Declaration
	touch
	file *file
	// gone is true if the change removes it.
	gone bool
}

// index holds the declarations of the files that were parsed.
type index struct {
	files   []*file
	symbols map[scoped][]*symbol
	// unparsed counts, by name, the files that seem to declare it but are not in the index.
	unparsed map[string]int
}

// scoped is a name within a file, a directory or, if scope is empty, the repository.
type scoped struct {
	family      code.Family
	scope, name string
}

func newIndex() *index {
	return &index{symbols: map[scoped][]*symbol{}, unparsed: map[string]int{}}
}

func (x *index) add(f *file) {
	if f.family == "" {
		return
	}
	x.files = append(x.files, f)
	for _, s := range f.symbols() {
		for _, scope := range []string{"", f.dir, f.path} {
			key := scoped{f.family, scope, s.Short}
			x.symbols[key] = append(x.symbols[key], s)
		}
	}
}

func (f *file) symbols() []*symbol {
	var symbols []*symbol
	for i := range f.outline.Declarations {
		s := &symbol{Declaration: &f.outline.Declarations[i], file: f}
		if f.change != nil {
			s.touch = f.change.touches[i]
		}
		if s.Kind != code.Block {
			symbols = append(symbols, s)
		}
	}
	if f.change != nil {
		symbols = append(symbols, f.change.gone...)
	}
	return symbols
}

func (x *index) namesakes(from *file, name string) []*symbol {
	for _, scope := range []string{"", from.dir, from.path} {
		if symbols := x.symbols[scoped{from.family, scope, name}]; len(symbols) <= maxNamesakes {
			return symbols
		}
	}
	return nil
}

// resolve returns the declaration that a call refers to, or its overloads. It
// returns nothing when the evidence is weak or points two ways.
func (x *index) resolve(from *file, call code.Call) []*symbol {
	var best []*symbol
	most, namesakes := 0, x.namesakes(from, call.Name)
	rivals := len(namesakes) - 1 + x.unparsed[call.Name]
	for _, s := range namesakes {
		evidence := weigh(from, call, s)
		// A header and its source file both declare each function in C.
		if evidence == none || evidence == nameOnly && rivals > 0 && (from.family != code.CFamily || rivals > 1) {
			continue
		}
		score := (int(evidence)*(sameFile+1)+from.nearness(s.file))*ranks + s.preference(call)
		if score > most {
			most, best = score, nil
		}
		if score == most {
			best = append(best, s)
		}
	}
	if len(best) > maxOverloads || slices.ContainsFunc(best, func(s *symbol) bool { return s.file != best[0].file || s.Name != best[0].Name }) {
		return nil
	}
	return best
}

// ranks is one more than the highest preference.
const ranks = 16

// preference settles ties: a declaration that moved over its old self, a constructor
// over its type, the overload that fits, and a definition over its prototype.
func (s *symbol) preference(call code.Call) int {
	rank := 0
	for _, preferred := range []bool{!s.gone, s.Kind == code.Function, s.Parameters == call.Arguments, s.End > s.SignatureEnd} {
		rank *= 2
		if preferred {
			rank++
		}
	}
	return rank
}

// evidence says how strongly a call points at a declaration of its name.
type evidence int

const (
	none evidence = iota
	// nameOnly counts only if nothing else is known by that name.
	nameOnly
	likely
	// named is a receiver with the very name of the type, which beats one that resembles it.
	named
	certain
)

func weigh(from *file, call code.Call, s *symbol) evidence {
	switch {
	case from != s.file && s.Local, s.file.test && !from.test:
		return none
	case from.family == code.Go:
		return weighGo(from, call, s)
	case s.Owner != "":
		return weighMethod(from, call, s)
	case call.Qualifier == "":
		return weighBare(from, call, s)
	case code.Fold(call.Qualifier) == s.file.module && from != s.file:
		return when(from.nearness(s.file) > unrelated, certain)
	}
	// A package or a namespace that passes on what one of its files declares.
	viaPackage := (importsNames(from.family) || distinctive(call.Name)) &&
		s.file.under(func(directory string) bool { return directory == code.Fold(call.Qualifier) })
	return when(viaPackage || strings.HasSuffix(s.Name, call.Qualifier+"."+s.Short), likely)
}

func weighGo(from *file, call code.Call, s *symbol) evidence {
	held := s.file.holds(call, from)
	switch {
	case call.Qualifier == s.Owner:
		return when(held, certain)
	case call.Qualifier == "", s.Owner == "", call.Package != "" && !held, !token.IsExported(s.Short) && !held:
		return none
	case !token.IsExported(s.Short):
		return max(nameOnly, weighMethod(from, call, s))
	}
	return weighMethod(from, call, s)
}

// importsNames reports whether a file can call only what it imports or declares,
// and a method only through a receiver.
func importsNames(family code.Family) bool {
	return family == code.Python || family == code.JavaScript || family == code.Rust
}

func weighBare(from *file, call code.Call, s *symbol) evidence {
	near := from.nearness(s.file)
	switch {
	case near == sameFile:
		return certain
	case importsNames(from.family):
		return weighImported(from, call, s.file)
	case code.Fold(call.Name) == s.file.module && (near == imported || from.dir == s.file.dir):
		return likely
	case near == imported:
		// Where functions are global, a short name may just as well be the standard library's.
		return max(nameOnly, when(distinctive(call.Name), likely))
	}
	return when(distinctive(call.Name), nameOnly)
}

// weighImported follows the import of a name, which may well lead to a library instead.
func weighImported(from *file, call code.Call, to *file) evidence {
	origin := from.origin(call.Name)
	switch {
	case slices.Contains(origin, to.module):
		return likely
	case from.family == code.Rust:
		// Globs and macros bring in names that no import spells out.
		return when(from.nearness(to) > unrelated && distinctive(call.Name), nameOnly)
	}
	// A package may pass on what one of its files declares.
	return when(len(origin) > 0 && to.under(func(directory string) bool { return directory == origin[len(origin)-1] }), nameOnly)
}

func weighMethod(from *file, call code.Call, s *symbol) evidence {
	near := from.nearness(s.file)
	switch {
	case call.Qualifier == s.Owner:
		return when(near > unrelated || !importsNames(from.family), certain)
	case call.Qualifier == "" && importsNames(from.family):
		return none
	case call.Qualifier == "" && near == sameFile:
		return certain
	case near < imported && !from.mentions(s.Owner):
		return none
	case code.Fold(call.Qualifier) == code.Fold(s.Owner):
		return named
	case resembles(call.Qualifier, s.Owner):
		return likely
	}
	// A capital marks another type, as in Files.readAll, except in Go's fields.
	otherType := from.family != code.Go && token.IsExported(call.Qualifier) && near != sameFile
	return when(distinctive(call.Name) && !otherType, nameOnly)
}

func when(condition bool, e evidence) evidence {
	if condition {
		return e
	}
	return none
}

// resembles reports whether a variable is named after a type, as store is after UserStore.
func resembles(variable, typ string) bool {
	const minLength = 4
	variable, typ = code.Fold(variable), code.Fold(typ)
	return min(len(variable), len(typ)) >= minLength && (strings.HasSuffix(typ, variable) || strings.HasSuffix(variable, typ))
}

// stockNames are names of several words that standard libraries use.
var stockNames = strings.Fields(`tostring hashcode isempty foreach indexof startswith endswith valueof compareto
	getname getvalue getkey gettype getclass getmessage getid setvalue setname addall hasnext tojson toarray tolist todict
	asstr asref asbytes intoiter unwrapor issome isnone pushback pushstr containskey writestring writeall readall readline
	servehttp marshaljson unmarshaljson deepcopy setup teardown addeventlistener settimeout`)

// distinctive reports whether a name is unlikely to mean two things: it has several
// words, and is not one that every library uses.
func distinctive(name string) bool {
	const minLength = 6
	name = strings.Trim(name, "_")
	if len(name) < minLength {
		return false
	}
	return strings.ContainsFunc(name[1:], func(r rune) bool { return r == '_' || unicode.IsUpper(r) }) &&
		!slices.Contains(stockNames, code.Fold(name))
}
