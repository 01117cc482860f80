package program

import (
	"context"
	"encoding/json"

	"assay.dev/assay/internal/checks/secrets"
	"assay.dev/assay/internal/review"
)

// agentResult is result.json.
type agentResult struct {
	Version  int `json:"version"`
	Findings []struct {
		review.Claim
		// Scale is the agent's own word for the severity.
		Scale string `json:"scale"`
	} `json:"findings"`
}

// consult runs an agent, and admits its findings as a model's are admitted.
func (r *run) consult(ctx context.Context) (*review.Result, error) {
	env, stop, err := serveModel(ctx, r.Model, r.settings.Reviewer)
	if err != nil {
		return nil, err
	}
	code, err := r.execute(ctx, env...)
	stop()
	switch {
	case err != nil:
		return nil, err
	case code != 0:
		return nil, r.fault("it failed with exit code %d", code)
	}
	var said agentResult
	data, err := r.read(resultFile)
	if err == nil {
		err = json.Unmarshal(data, &said)
	}
	switch {
	case err != nil:
		return nil, r.fault("its %s cannot be read (%s)", resultFile, err)
	case said.Version != contractVersion || said.Findings == nil:
		return nil, r.fault(`its %s must have "version": %d and a list of "findings"`, resultFile, contractVersion)
	}
	result := &review.Result{}
	for _, claim := range said.Findings {
		claim.Title, claim.Body = secrets.Mask(claim.Title), secrets.Mask(claim.Body)
		if claim.Replacement != nil {
			claim.Replacement = new(secrets.Mask(*claim.Replacement))
		}
		f, err := review.Admit(claim.Claim, r.program.Name, r.Evidence.Documents)
		if err != nil {
			result.Dropped.Add(!claim.Minor())
			result.Sources = []review.Source{{Name: r.program.Name, State: review.Partial, Reason: secrets.Mask("a finding was refused: " + err.Error())}}
			continue
		}
		f.Origin, f.Scale = review.External, secrets.Mask(claim.Scale)
		result.Findings = append(result.Findings, f)
	}
	return r.bound(result), nil
}
