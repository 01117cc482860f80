package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay.dev/assay/internal/checks/lockfile"
	"assay.dev/assay/internal/checks/osv"
	"assay.dev/assay/internal/review"
)

// maxAdvisoriesListed is how many advisories one finding spells out.
const maxAdvisoriesListed = 10

// advisory is one flaw, which several databases may each have a record of.
type advisory struct {
	*osv.Record
	rating    osv.Rating
	fixed     string
	malicious bool
}

// vulnerable returns one finding for each dependency with advisories that the base did not have.
func vulnerable(added []dependency, known osv.Advisories) []review.Finding {
	var findings []review.Finding
	byRule := map[[2]string]dependency{}
	for _, d := range added {
		if advisories := d.newAdvisories(known); len(advisories) > 0 {
			f := d.finding(advisories)
			findings, byRule[[2]string{f.Path, f.Rule}] = append(findings, f), d
		}
	}
	findings = bound(findings, maxDependencyFindings, func(f review.Finding) string { return fmt.Sprint(f.Blocking) })
	for i, f := range findings { // locating reads the whole file, so only what is kept is located
		d := byRule[[2]string{f.Path, f.Rule}]
		line := lockfile.Locate(d.file.Head.Lines, d.Package)
		findings[i].Anchor = d.file.At(review.Head, line, line)
	}
	return findings
}

// newAdvisories merges the records that are aliases of each other, gravest first.
func (d dependency) newAdvisories(known osv.Advisories) []advisory {
	old := map[string]bool{}
	for _, p := range d.before {
		for _, record := range known[p] {
			for _, name := range record.Names() {
				old[name] = true
			}
		}
	}
	var all []advisory
	for _, record := range known[d.Package] {
		a := advisory{record, record.Rating(d.Package), record.Fixed(d.Package), record.Malicious()}
		if a.malicious {
			a.rating = osv.Critical + 1
		}
		// Another release of a malicious package is other malware.
		if a.malicious || !slices.ContainsFunc(record.Names(), func(name string) bool { return old[name] }) {
			all = append(all, a)
		}
	}
	slices.SortFunc(all, func(a, b advisory) int { return cmp.Or(cmp.Compare(b.rating, a.rating), cmp.Compare(a.ID, b.ID)) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(a advisory) bool {
		repeat := slices.ContainsFunc(a.Names(), func(name string) bool { return seen[name] })
		for _, name := range a.Names() {
			seen[name] = true
		}
		return repeat
	})
}

// severityOf errs toward a person for a flaw that nobody has rated.
var severityOf = map[osv.Rating]review.Severity{
	osv.Critical: review.Critical, osv.High: review.Warning, osv.Unrated: review.Warning,
	osv.Moderate: review.Suggestion, osv.Low: review.Nitpick,
}

func (d dependency) finding(advisories []advisory) review.Finding {
	name, worst := d.Name+" "+d.Version, advisories[0]
	f := review.Finding{Anchor: d.file.At(review.Head, 0, 0), Category: review.Security, Rule: d.Name + "@" + d.Version}
	if worst.malicious {
		f.Severity, f.Blocking, f.Title = review.Critical, true, name+" is known to be malicious"
		f.Body = fmt.Sprintf("%s: %s\n\nRemove it, and treat each machine that installed it as compromised.", worst.ID, worst.Summary)
		return f
	}
	var lines []string
	gravest, fix, allFixed := len(review.Severities), "", true
	for _, a := range advisories {
		gravest = min(gravest, slices.Index(review.Severities, severityOf[a.rating]))
		fix, allFixed = osv.Later(d.Ecosystem, fix, a.fixed), allFixed && a.fixed != ""
		remedy := "no fix is known"
		if a.fixed != "" {
			remedy = "fixed in " + a.fixed
		}
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("- %s (%s, %s): %s", a.ID, a.rating, remedy, review.Clip(a.Summary, review.MaxTitle)), ": "))
	}
	f.Severity, f.Title = review.Severities[gravest], name+" is affected by "+worst.ID
	if len(advisories) > 1 {
		f.Title += fmt.Sprintf(" and %d more", len(advisories)-1)
	}
	advice := "Check whether the code can reach what has no fix, or use another package."
	if allFixed {
		f.Title, advice = f.Title+"; fixed in "+fix, "Move to "+fix+" or later."
	}
	f.Body = "The base did not have these advisories:\n\n" + strings.Join(lines[:min(len(lines), maxAdvisoriesListed)], "\n") + "\n\n" + advice
	return f
}
