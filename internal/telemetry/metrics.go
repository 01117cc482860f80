// Package telemetry is what the manager tells of itself: Prometheus metrics and OpenTelemetry traces.
package telemetry

import (
	"cmp"
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

func counter(name, help string, labels ...string) *prometheus.CounterVec {
	return promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, append([]string{"namespace"}, labels...))
}

var (
	runs          = counter("assay_runs_total", "Finished runs.", "phase", "verdict")
	tokens        = counter("assay_tokens_total", "Tokens spent.", "direction")
	modelRequests = counter("assay_model_requests_total", "Requests to the gateway, by answered, cached, or the reason of their failure.", "outcome")
	secretsFound  = counter("assay_secrets_found_total", "Findings of added secrets.")
	checkFailures = counter("assay_check_failures_total", "Checks and lanes that broke.")
	publishErrors = counter("assay_publish_errors_total", "Failed attempts to publish.")
	duration      = promauto.With(metrics.Registry).NewHistogram(prometheus.HistogramOpts{
		Name: "assay_run_duration_seconds", Help: "The time for which a run worked, without queueing and gates.", Buckets: prometheus.ExponentialBuckets(1, 2, 12),
	})
)

// CountRun counts a run that has just finished.
func CountRun(run *v1alpha1.ReviewRun) {
	runs.WithLabelValues(run.Namespace, string(run.Status.Phase), run.Status.Verdict).Inc()
	duration.Observe(run.Status.Clocks.Work.Elapsed.Seconds())
}

// CountCall counts a request to the gateway.
func CountCall(namespace string, usage review.Usage, err error) {
	tokens.WithLabelValues(namespace, "input").Add(float64(usage.InputTokens))
	tokens.WithLabelValues(namespace, "output").Add(float64(usage.OutputTokens))
	outcome := "answered"
	if err != nil {
		outcome = string(review.AsFailure(err).Reason)
	} else if usage.CacheHits > 0 {
		outcome = "cached"
	}
	modelRequests.WithLabelValues(namespace, outcome).Inc()
}

// CountPlan counts what the checks found.
func CountPlan(namespace string, plan *review.Plan) {
	for i := range plan.Findings {
		if plan.Findings[i].Source == "secrets" {
			secretsFound.WithLabelValues(namespace).Inc()
		}
	}
}

// CountFaults counts the sources that broke in a run.
func CountFaults(namespace string, sources []review.Source) {
	for _, source := range sources {
		if source.Fault {
			checkFailures.WithLabelValues(namespace).Inc()
		}
	}
}

// CountPublishError counts one.
func CountPublishError(namespace string) { publishErrors.WithLabelValues(namespace).Inc() }

var (
	liveRuns     = prometheus.NewDesc("assay_live_runs", "Runs that have not finished.", []string{"phase"}, nil)
	oldestQueued = prometheus.NewDesc("assay_oldest_queued_run_seconds", "The age of the oldest queued run, or 0.", nil, nil)
	tasks        = prometheus.NewDesc("assay_tasks", "Tasks of live runs, by Running or Pending.", []string{"state"}, nil)
)

// Gauges reads the present state from the manager's cache, at each scrape.
type Gauges struct{ Runs client.Reader }

// Describe implements prometheus.Collector.
func (Gauges) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{liveRuns, oldestQueued, tasks} {
		out <- desc
	}
}

// Collect implements prometheus.Collector.
func (g Gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	var list v1alpha1.ReviewRunList
	if g.Runs.List(ctx, &list, client.UnsafeDisableDeepCopy) != nil {
		return // the cache is still filling
	}
	phases, states, oldest := map[v1alpha1.Phase]float64{}, map[string]float64{}, 0.0
	for i := range list.Items {
		run := &list.Items[i]
		if run.Finished() {
			continue
		}
		phases[cmp.Or(run.Status.Phase, v1alpha1.PhasePending)]++
		for _, task := range run.Status.Tasks {
			states[task.State]++
		}
		if run.Status.Reason == "Queued" {
			oldest = max(oldest, time.Since(run.CreationTimestamp.Time).Seconds())
		}
	}
	for phase, count := range phases {
		out <- prometheus.MustNewConstMetric(liveRuns, prometheus.GaugeValue, count, string(phase))
	}
	for _, state := range []string{"Running", "Pending"} {
		out <- prometheus.MustNewConstMetric(tasks, prometheus.GaugeValue, states[state], state)
	}
	out <- prometheus.MustNewConstMetric(oldestQueued, prometheus.GaugeValue, oldest)
}
