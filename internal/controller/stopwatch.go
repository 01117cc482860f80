package controller

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"assay.dev/assay/api/v1alpha1"
)

// A stopwatch changes only when it starts or stops, so a running clock costs no writes.

func started(w v1alpha1.Stopwatch, now time.Time) v1alpha1.Stopwatch {
	if w.Since == nil {
		w.Since = &metav1.MicroTime{Time: now}
	}
	return w
}

func stopped(w v1alpha1.Stopwatch, now time.Time) v1alpha1.Stopwatch {
	return v1alpha1.Stopwatch{Elapsed: metav1.Duration{Duration: elapsed(w, now).Round(time.Millisecond)}}
}

func elapsed(w v1alpha1.Stopwatch, now time.Time) time.Duration {
	if w.Since == nil {
		return w.Elapsed.Duration
	}
	return w.Elapsed.Duration + now.Sub(w.Since.Time)
}

// expired reports whether the stopwatch has reached the limit. If it is still
// running toward it, the run is woken then.
func (p *pass) expired(w v1alpha1.Stopwatch, limit time.Duration) bool {
	left := limit - elapsed(w, p.now)
	if left > 0 && w.Since != nil {
		p.wakeIn(left)
	}
	return left <= 0
}
