# A Prometheus rules file. For the Prometheus Operator, it is the spec of a PrometheusRule.
groups:
  - name: assay
    rules:
      - alert: AssayDown
        expr: absent(assay_oldest_queued_run_seconds)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: No Assay manager is scraped. Run `assay doctor`.}
      - alert: AssayQueueStuck
        expr: max(assay_oldest_queued_run_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations: {summary: A run has been queued for 15 minutes. Raise maxActiveRuns.}
      - alert: AssayRunsWithoutVerdict
        expr: sum by (namespace) (increase(assay_runs_total{phase="Failed", verdict=""}[30m])) > 3
        labels: {severity: warning}
        annotations: {summary: Runs end without a verdict. `kubectl get reviewruns` says why.}
      - alert: AssayBudgetRefusals
        expr: sum by (namespace) (increase(assay_model_requests_total{outcome="BudgetExhausted"}[1h])) > 0
        labels: {severity: warning}
        annotations: {summary: A budget or a cap leaves files unread.}
      - alert: AssayChecksBroken
        expr: sum by (namespace) (increase(assay_check_failures_total[1h])) > 3
        labels: {severity: warning}
        annotations: {summary: A check or a lane keeps breaking. A run's status.evidence names it.}
      - alert: AssayPublishingFails
        expr: sum by (namespace) (rate(assay_publish_errors_total[15m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: Reviews do not reach the forge. A run's condition Published says why.}
