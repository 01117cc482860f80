package evidence

import (
	"context"
	"slices"

	"assay.dev/assay/internal/checks"
	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/code"
	"assay.dev/assay/internal/evidence/related"
	"assay.dev/assay/internal/evidence/slicing"
	"assay.dev/assay/internal/review"
	"assay.dev/assay/internal/task"
)

// Prepare makes the plan and the evidence. The same commits give the same of
// both, from a checkout or a remote: lost evidence is made again for a recorded plan.
func (c *Change) Prepare(ctx context.Context) (review.Plan, task.Evidence, error) {
	m, err := c.load(ctx)
	if err == nil {
		err = m.compare(ctx)
	}
	if err == nil {
		err = m.scan(ctx)
	}
	if err != nil {
		return review.Plan{}, task.Evidence{}, masked(err, secrets.Mask)
	}
	settings := &c.spec.Settings
	specs, specSources := m.readSpecs(ctx, settings.Specs)
	r, err := m.makeReadable(ctx, settings.SliceTokens)
	if err != nil {
		return review.Plan{}, task.Evidence{}, err
	}
	change := m.forChecks(settings)
	findings, checked := checks.Run(ctx, change)
	if ctx.Err() != nil { // what a check says then is no result
		return review.Plan{}, task.Evidence{}, context.Cause(ctx)
	}
	intent, intentSource := m.intent()
	guidance, conventions := m.guidance(r.documents)
	evidence := task.Evidence{Intent: intent, Language: m.rules.Language(), Guidance: guidance}

	plan := review.Plan{Key: c.key, Commits: c.repository.Commits, Findings: findings, Files: make([]review.File, len(m.files))}
	plan.Rigor, plan.RigorFrom = review.ChooseRigor(c.spec.Change.Rigor, m.rules.Rigor())
	sources := []review.Source{m.diffSource(), m.rulesSource, intentSource, conventions, r.source}
	var unready []review.Source
	evidence.Checklists, unready = m.checklists(settings, r.documents, sources)
	evidence.Specs, plan.SpecKey = m.maskSpecs(specs)
	plan.Manifest = m.manifest(settings.RequiredEvidence, slices.Concat(sources, unready, specSources, checked))
	plan.Slices = slicing.Plan(r.documents, r.links, findings, slicing.Limits{Tokens: sliceTokens(settings, &evidence), Parallelism: max(settings.Parallelism, 1)})
	if settings.Consumers.Named() {
		plan.Surfaces = checks.Surfaces(change)
	}
	for _, document := range r.documents {
		evidence.Documents = append(evidence.Documents, *document)
	}
	if err := m.addAuthor(c.spec.Change.Author, &plan, &evidence); err != nil {
		return review.Plan{}, task.Evidence{}, err
	}
	for i, f := range m.files {
		plan.Files[i] = f.forPlan(&evidence)
	}
	return plan, evidence, nil
}

// reading is what models are to read: the readable files, with their context.
type reading struct {
	documents []*review.Document
	links     related.Links
	source    review.Source
}

// makeReadable starts over in the rare case that related code gives away a
// secret in what was already masked. The scanner then knows more, so it ends.
func (m *material) makeReadable(ctx context.Context, sliceTokens int) (reading, error) {
	for {
		if err := inParallel(ctx, m.files, func(f *file) { m.makeDocument(f, sliceTokens) }); err != nil {
			return reading{}, err
		}
		var r reading
		var outlines []code.Outline
		for _, f := range m.files {
			if f.readable() {
				r.documents, outlines = append(r.documents, f.document), append(outlines, f.outline)
			}
		}
		tree := &headTree{material: m, shown: map[string]string{}}
		r.links, r.source = related.Attach(ctx, r.documents, outlines, tree)
		if !tree.stale() {
			for _, document := range r.documents {
				clipContext(document)
			}
			return r, nil
		}
	}
}

func (m *material) makeDocument(f *file, sliceTokens int) {
	f.skipped, f.unreadable = f.triage(m.rules)
	f.mask(m.scanner)
	if f.readable() {
		f.unreadable = overlongLine(f.document, sliceTokens)
	}
	if f.readable() {
		f.parse()
	}
}

func (m *material) forChecks(settings *review.Settings) *checks.Change {
	change := &checks.Change{
		Rules: m.rules, Scanner: m.scanner, Settings: *settings,
		ReadBase: m.reader(m.base), ReadHead: m.reader(m.head), Origins: m.repository.Origins,
	}
	for _, f := range m.files {
		change.Files = append(change.Files, f.forChecks())
	}
	return change
}

// manifest marks what the reviewer requires. A required source that nothing provides is missing too.
func (m *material) manifest(required []string, sources []review.Source) []review.Source {
	for _, name := range required {
		if !slices.ContainsFunc(sources, func(s review.Source) bool { return s.Name == name }) {
			sources = append(sources, review.Source{Name: name, State: review.Missing, Reason: "nothing provides it; check the profile's evidence.required"})
		}
	}
	for i := range sources {
		sources[i].Required = slices.Contains(required, sources[i].Name)
		sources[i].Reason = review.Clip(m.scanner.Mask("", sources[i].Reason), review.MaxMessage)
	}
	return sources
}

// sliceTokens makes room in a small window for more intent and guidance than the settings allow for.
func sliceTokens(settings *review.Settings, evidence *task.Evidence) int {
	const allowedBytes = 2000
	if settings.Reviewer.ContextTokens == 0 || settings.Reviewer.ContextTokens >= 2*settings.SliceTokens+2*settings.Reviewer.MaxOutputTokens {
		return settings.SliceTokens
	}
	size := len(evidence.Intent)
	for _, text := range evidence.Guidance {
		size += len(text)
	}
	return max(settings.SliceTokens-review.EstimateTokens(max(size-allowedBytes, 0)), settings.SliceTokens/2)
}
