package review

// Gate is a point at which a run may wait for a person.
type Gate string

// The gates, in the order in which a run meets them.
const (
	GateSpend   Gate = "spend"
	GatePublish Gate = "publish"
	GateVerdict Gate = "verdict"
)

// Decision is how a gate was closed.
type Decision string

// The decisions.
const (
	Approved Decision = "Approved"
	Rejected Decision = "Rejected"
	TimedOut Decision = "TimedOut"
)

// Action is what a run does about a verdict of NeedsHuman.
type Action string

// The actions.
const (
	ActionWait Action = "Wait"
	ActionFail Action = "Fail"
	ActionPass Action = "Pass"
)

// Gates says which gates open. The zero value opens none.
type Gates struct {
	// SpendUntrusted opens the spend gate for an untrusted author.
	SpendUntrusted bool `json:"spendUntrusted,omitempty"`
	// SpendAbove opens it for an estimate above that many tokens, unless it is 0.
	SpendAbove int64  `json:"spendAbove,omitempty"`
	Publish    bool   `json:"publish,omitempty"`
	Verdict    Action `json:"verdict,omitempty"`
}

// ForgeUser starts the name of a person who decided on a forge, so that it is never taken for a Kubernetes user's.
const ForgeUser = "forge:"
