package v1alpha1

// Caps limit tokens by the calendar, in UTC. 0 is no limit. Files that a cap leaves unread need a human.
type Caps struct {
	// tokensPerDay is the most tokens in a day.
	// +kubebuilder:validation:Minimum=0
	// +optional
	TokensPerDay int64 `json:"tokensPerDay,omitempty"`

	// tokensPerMonth is the most tokens in a month.
	// +kubebuilder:validation:Minimum=0
	// +optional
	TokensPerMonth int64 `json:"tokensPerMonth,omitempty"`
}

// Price is what a million tokens cost, in a currency of your choice.
type Price struct {
	// input is the price of a million input tokens.
	// +kubebuilder:validation:Pattern=`^[0-9]{1,6}(\.[0-9]{1,6})?$`
	// +kubebuilder:validation:MaxLength=13
	Input string `json:"input"`

	// cachedInput is that of a million which the provider read from its cache. Unset, it is input.
	// +kubebuilder:validation:Pattern=`^[0-9]{1,6}(\.[0-9]{1,6})?$`
	// +kubebuilder:validation:MaxLength=13
	// +optional
	CachedInput string `json:"cachedInput,omitempty"`

	// output is the price of a million output tokens.
	// +kubebuilder:validation:Pattern=`^[0-9]{1,6}(\.[0-9]{1,6})?$`
	// +kubebuilder:validation:MaxLength=13
	Output string `json:"output"`
}

// MaxSpenders bounds the namespaces that one profile's caps count in a month. A further one gets no tokens.
const MaxSpenders = 1000

// ReviewProfileStatus says whether runs can use a profile, and what they have spent.
type ReviewProfileStatus struct {
	Observation `json:",inline"`

	// spending is counted while the budget has a daily or a monthly cap.
	// +optional
	Spending *Spending `json:"spending,omitempty"`

	// probed is the value of the annotation assay.dev/probe that the condition ModelsAnswer is about.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Probed string `json:"probed,omitempty"`
}

// Spending is the tokens that were spent, or are set aside for calls in flight.
type Spending struct {
	// date is the day of the last count, such as 2027-01-31.
	// +kubebuilder:validation:MaxLength=10
	Date string `json:"date"`

	// namespaces are those that spent any in that month.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=1000
	// +optional
	Namespaces []Spender `json:"namespaces,omitempty"`
}

// Spender is one namespace's tokens.
type Spender struct {
	// name is the namespace.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// day counts those of the date.
	Day int64 `json:"day"`

	// month counts those of its month.
	Month int64 `json:"month"`
}
