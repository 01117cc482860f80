package review

// maxShownTokens bounds the part of a change that is kept for people to read.
const maxShownTokens = 1_000_000

// Shown gives that part: the riskiest slices, as far as they fit.
func (p *Plan) Shown() Slice {
	var shown Slice
	room := maxShownTokens
	for _, slice := range p.Slices {
		if room -= slice.Tokens(); room < 0 {
			break
		}
		shown.Parts = append(shown.Parts, slice.Parts...)
	}
	return shown
}

// HunksOnly copies documents without all that a diff does not show.
func HunksOnly(documents []Document) []Document {
	bare := make([]Document, len(documents))
	for i := range documents {
		d := &documents[i]
		bare[i] = Document{Path: d.Path, OldPath: d.OldPath, Change: d.Change}
		for _, hunk := range d.Hunks {
			bare[i].Hunks = append(bare[i].Hunks, Hunk{Heading: hunk.Heading, Lines: hunk.Lines})
		}
	}
	return bare
}
