package review

// SurfaceKind says how other code depends on a Surface.
type SurfaceKind string

// The kinds of surface.
const (
	SurfaceRoute    SurfaceKind = "route"
	SurfaceProtobuf SurfaceKind = "protobuf"
	SurfaceExport   SurfaceKind = "exported name"
	SurfaceFlag     SurfaceKind = "flag"
)

// Surface is something that other repositories may use, and that the change
// removes or alters.
type Surface struct {
	Kind SurfaceKind `json:"kind"`
	Name string      `json:"name"`
	// Scope is what a user of Name must also mention, such as its package or message.
	Scope   string `json:"scope,omitempty"`
	Removed bool   `json:"removed,omitempty"`
	Anchor  Anchor `json:"anchor"`
}

// Fate says what the change does to it, as a verb.
func (s *Surface) Fate() string {
	if s.Removed {
		return "removes"
	}
	return "alters"
}
