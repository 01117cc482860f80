package review

// Place is where on a pull request a finding shows.
type Place string

// The places.
const (
	PlaceInline  Place = "Inline"
	PlaceSummary Place = "Summary"
	PlaceNone    Place = "None"
)

// Suppression says why a run wrote no inline comment for a finding.
type Suppression string

// The suppressions.
const (
	// SuppressedDuplicate means that an earlier run's comment stands for the finding.
	SuppressedDuplicate Suppression = "Duplicate"
	SuppressedDismissed Suppression = "DismissedBefore"
	SuppressedOverCap   Suppression = "OverTheCap"
	SuppressedOutside   Suppression = "OutsideTheDiff"
	SuppressedWithheld  Suppression = "Withheld"
	SuppressedStale     Suppression = "Stale"
	SuppressedMinor     Suppression = "Minor"
)

// Placement records where a finding was published, or why it was not.
type Placement struct {
	Place  Place       `json:"place"`
	Reason Suppression `json:"reason,omitempty"`
	// URL leads to the comment, if the forge gives one.
	URL string `json:"url,omitempty"`
}
