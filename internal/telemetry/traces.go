package telemetry

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"assay.dev/assay/api/v1alpha1"
	"assay.dev/assay/internal/review"
)

// Tracer makes one trace of each run: the run, its tasks, and each call of their Jobs. A
// Job reaches only the manager, so the manager writes its spans. Their IDs follow from the
// run's UID, which lets a trace outlast a restart.
type Tracer struct {
	*sdktrace.TracerProvider
	tracer trace.Tracer
}

// NewTracer takes the options of the SDK, such as an exporter.
func NewTracer(options ...sdktrace.TracerProviderOption) *Tracer {
	provider := sdktrace.NewTracerProvider(append(options, sdktrace.WithIDGenerator(givenIDs{}))...)
	return &Tracer{provider, provider.Tracer("assay.dev/assay")}
}

// spanOf identifies a task's span or, without a task, the run's.
func spanOf(run *v1alpha1.ReviewRun, task string) trace.SpanContext {
	ofRun, ofTask := sha256.Sum256([]byte(run.UID)), sha256.Sum256([]byte(string(run.UID)+task))
	return trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID(ofRun[:16]), SpanID: trace.SpanID(ofTask[16:24]), TraceFlags: trace.FlagsSampled})
}

// givenIDs gives a span the IDs that its context holds under this key, and else random ones.
type givenIDs struct{}

func (givenIDs) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	given, _ := ctx.Value(givenIDs{}).(trace.SpanContext)
	return given.TraceID(), given.SpanID()
}

func (givenIDs) NewSpanID(ctx context.Context, _ trace.TraceID) (id trace.SpanID) {
	if given, ok := ctx.Value(givenIDs{}).(trace.SpanContext); ok {
		return given.SpanID()
	}
	_, _ = rand.Read(id[:]) // it never fails
	return id
}

// Call starts the span of a Job's request, and returns what ends it.
func (t *Tracer) Call(ctx context.Context, run *v1alpha1.ReviewRun, task, route string) (end func(error)) {
	_, span := t.tracer.Start(trace.ContextWithSpanContext(ctx, spanOf(run, task)), route, trace.WithSpanKind(trace.SpanKindServer))
	return func(err error) {
		if err != nil {
			span.SetStatus(codes.Error, string(review.AsFailure(err).Reason))
		}
		span.End()
	}
}

// Run writes the spans of a finished run and of its tasks. They hold no code and no finding.
func (t *Tracer) Run(ctx context.Context, run *v1alpha1.ReviewRun, records map[string]review.Record) {
	ctx, root := t.tracer.Start(context.WithValue(ctx, givenIDs{}, spanOf(run, "")), "review", trace.WithNewRoot(), trace.WithTimestamp(run.CreationTimestamp.Time),
		trace.WithAttributes(attribute.String("k8s.namespace.name", run.Namespace), attribute.String("assay.run", run.Name),
			attribute.String("assay.verdict", run.Status.Verdict), attribute.String("assay.reason", run.Status.Reason)))
	defer root.End()
	for name, record := range records {
		_, span := t.tracer.Start(context.WithValue(ctx, givenIDs{}, spanOf(run, name)), name, trace.WithTimestamp(cmp.Or(record.Started, record.Finished)),
			trace.WithAttributes(attribute.Int64("gen_ai.usage.input_tokens", record.Usage.InputTokens), attribute.Int64("gen_ai.usage.output_tokens", record.Usage.OutputTokens)))
		if cause := record.Cause(); cause != nil {
			span.SetStatus(codes.Error, string(cause.Reason))
		}
		span.End(trace.WithTimestamp(record.Finished))
	}
}
