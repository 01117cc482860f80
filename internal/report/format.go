package report

// Format is one rendering of a report.
type Format struct {
	Name   string
	Render func(*Report, Display) (string, error)
	// ShowsDiff is true if it needs the report's Diff.
	ShowsDiff bool
}

// Formats lists the renderings. The first is the default.
var Formats = []Format{
	{Name: "text", Render: renderText},
	{Name: "json", Render: renderJSON},
	{Name: "markdown", Render: renderMarkdown},
	{Name: "sarif", Render: renderSARIF},
	{Name: "codequality", Render: renderCodeQuality},
	{Name: "rdjson", Render: renderRDJSON},
}

// Display describes where text is shown. The zero value suits a log.
type Display struct {
	// Width is in columns, or 0 if it is not known.
	Width int
	Color bool
}
