package osv

import (
	"strings"

	cvss31 "github.com/pandatix/go-cvss/31"
	cvss40 "github.com/pandatix/go-cvss/40"
)

// Rating is how grave an advisory says it is.
type Rating int

// The ratings, least first.
const (
	Unrated Rating = iota
	Low
	Moderate
	High
	Critical
)

func (r Rating) String() string {
	return [...]string{"unrated", "low", "moderate", "high", "critical"}[r]
}

type score struct {
	Score string `json:"score"`
}

// Rating takes the database's own word, or else the record's CVSS vectors.
func (r *Record) Rating(p Package) Rating {
	word, _ := r.Specific.Severity.(string)
	if rating, ok := map[string]Rating{"LOW": Low, "MODERATE": Moderate, "MEDIUM": Moderate, "HIGH": High, "CRITICAL": Critical}[strings.ToUpper(word)]; ok {
		return rating
	}
	rating := worst(r.Severity)
	for _, a := range r.about(p) {
		rating = max(rating, worst(a.Severity))
		if a.Specific.Informational != nil {
			rating = max(rating, Low) // RustSec's notice that a crate is unmaintained, say
		}
	}
	return rating
}

func worst(scores []score) Rating {
	points := -1.0
	for _, s := range scores {
		// Versions 3.0 and 3.1 have the same base metrics.
		if vector, err := cvss31.ParseVector(strings.Replace(s.Score, "CVSS:3.0/", "CVSS:3.1/", 1)); err == nil {
			points = max(points, vector.BaseScore())
		} else if vector, err := cvss40.ParseVector(s.Score); err == nil {
			points = max(points, vector.Score())
		}
	}
	switch {
	case points >= 9:
		return Critical
	case points >= 7:
		return High
	case points >= 4:
		return Moderate
	case points >= 0:
		return Low
	}
	return Unrated
}
