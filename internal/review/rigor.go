package review

// Rigor changes what a report shows. It never changes the verdict.
type Rigor string

// The rigors.
const (
	Production Rigor = "Production"
	Prototype  Rigor = "Prototype"
	PoC        Rigor = "PoC"
)

// Rigors lists them, strictest first.
var Rigors = []Rigor{Production, Prototype, PoC}

// RigorOrigin says who chose a run's rigor.
type RigorOrigin string

// The origins.
const (
	FromRun     RigorOrigin = "Run"
	FromRules   RigorOrigin = "Rules"
	FromDefault RigorOrigin = "Default"
)

// ChooseRigor takes the run's rigor, else that of the rules, else Production.
func ChooseRigor(run, rules Rigor) (Rigor, RigorOrigin) {
	switch {
	case run != "":
		return run, FromRun
	case rules != "":
		return rules, FromRules
	}
	return Production, FromDefault
}

// Defers reports whether a report folds the finding into its deferred section.
func (r Rigor) Defers(f *Finding) bool {
	if f.Decisive() {
		return false
	}
	convention := f.Category == Convention
	return r == Prototype && convention || r == PoC && (convention || !f.Severity.Serious())
}
