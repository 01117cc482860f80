package report

// Format is one rendering of a report.
type Format struct {
	Name   string
	Render func(*Report, Display) (string, error)
}

// Formats lists the renderings. The first is the default.
var Formats = []Format{
	{"text", renderText},
	{"json", renderJSON},
	{"markdown", renderMarkdown},
	{"sarif", renderSARIF},
	{"codequality", renderCodeQuality},
	{"rdjson", renderRDJSON},
}

// Display describes where text is shown. The zero value suits a log.
type Display struct {
	// Width is in columns, or 0 if it is not known.
	Width int
	Color bool
}
