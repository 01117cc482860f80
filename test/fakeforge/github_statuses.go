package fakeforge

import (
	"net/http"
	"slices"
	"unicode/utf8"
)

const maxGitHubDescription = 140

// latest lists a commit's newest status or check run of each name.
func (c *call) latest(checkRuns bool) []*status {
	var found []*status
	for _, s := range slices.Backward(c.statuses) {
		if s.commit == c.r.PathValue("sha") && s.checkRun == checkRuns && !slices.ContainsFunc(found, func(o *status) bool { return o.name == s.name }) {
			found = append(found, s)
		}
	}
	return found
}

func (c *call) addStatus(s status) *status {
	s.id = len(c.statuses) + 1
	c.statuses = append(c.statuses, &s)
	return &s
}

func (c *call) gitHubStatuses() (int, any) {
	var all []object
	for _, s := range c.latest(false) {
		all = append(all, object{"context": s.name, "state": s.state, "description": s.description})
	}
	return http.StatusOK, object{"statuses": c.page(all)}
}

func (c *call) gitHubSetStatus() (int, any) {
	var s struct{ State, Context, Description string }
	if !c.decode(&s) || !slices.Contains([]string{"pending", "success", "failure", "error"}, s.State) || utf8.RuneCountInString(s.Description) > maxGitHubDescription {
		return invalid("the state is unknown, or the description too long")
	}
	return http.StatusCreated, object{"id": c.addStatus(status{commit: c.r.PathValue("sha"), name: s.Context, state: s.State, description: s.Description}).id}
}

func (c *call) gitHubCheckRuns() (int, any) {
	var all []object
	for _, s := range c.latest(true) {
		all = append(all, object{"id": s.id, "name": s.name, "status": s.state, "conclusion": s.conclusion, "output": object{"title": s.description}})
	}
	return http.StatusOK, object{"check_runs": c.page(all)}
}

func (c *call) gitHubSetCheckRun() (int, any) {
	var run struct {
		Name, Status, Conclusion string
		HeadSHA                  string `json:"head_sha"`
		Output                   struct{ Title, Summary string }
	}
	switch c.decode(&run); {
	case c.user != app:
		return http.StatusForbidden, object{"message": "You must authenticate via a GitHub App."}
	case (run.Status == "completed") != (run.Conclusion != "") || run.Output.Title == "" || run.Output.Summary == "":
		return invalid("completed needs a conclusion, and an output a title and a summary")
	}
	id := c.number("id")
	if id == 0 {
		id = c.addStatus(status{commit: run.HeadSHA, name: run.Name, checkRun: true}).id
	}
	s := c.statuses[id-1]
	s.state, s.conclusion, s.description = run.Status, run.Conclusion, run.Output.Title
	return http.StatusOK, object{"id": id}
}
