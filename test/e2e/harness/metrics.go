package harness

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Metrics are the manager's samples, by name and labels as Prometheus writes them.
type Metrics map[string]float64

// Metrics scrapes the manager.
func (c *Cluster) Metrics(ctx context.Context) (Metrics, error) {
	var pods corev1.PodList
	if err := c.List(ctx, &pods, client.InNamespace(ManagerNamespace), ManagerLabels); err != nil {
		return nil, err
	}
	pods.Items = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	if len(pods.Items) != 1 {
		return nil, fmt.Errorf("the manager has %d pods", len(pods.Items))
	}
	text, err := c.pods.CoreV1().Pods(ManagerNamespace).ProxyGet("http", pods.Items[0].Name, "8080", "metrics", nil).DoRaw(ctx)
	metrics := Metrics{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) == 2 {
			metrics[fields[0]], _ = strconv.ParseFloat(fields[1], 64) // a comment counts as 0
		}
	}
	return metrics, err
}

// Sum adds up the samples that match the pattern.
func (m Metrics) Sum(pattern string) (sum float64) {
	matches := regexp.MustCompile(pattern).MatchString
	for name, value := range m {
		if matches(name) {
			sum += value
		}
	}
	return sum
}
