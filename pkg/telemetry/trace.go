package telemetry

import (
	"context"
	"fmt"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"
)

// StartTracing exports a share of the traces to an OTLP/HTTP collector, until stop is called.
func StartTracing(ctx context.Context, url, service string, share float64) (stop func(context.Context) error, err error) {
	exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(url))
	if err != nil {
		return nil, fmt.Errorf("export traces: %w", err)
	}
	provider := sdktrace.NewTracerProvider(
		sdktrace.WithBatcher(exporter),
		sdktrace.WithSampler(sdktrace.ParentBased(sdktrace.TraceIDRatioBased(share))),
		sdktrace.WithResource(resource.NewSchemaless(attribute.String("service.name", service))))
	otel.SetTracerProvider(provider)
	otel.SetTextMapPropagator(propagation.TraceContext{})
	return provider.Shutdown, nil
}

// StartShared starts the span of work that several traced callers share. A span has one parent, so it
// continues the first caller's trace and links to the others. With no callers it costs nothing.
func StartShared(ctx context.Context, name string, callers []trace.SpanContext) (context.Context, trace.Span) {
	if len(callers) == 0 {
		return ctx, noop.Span{}
	}
	links := make([]trace.Link, len(callers)-1)
	for i, caller := range callers[1:] {
		links[i].SpanContext = caller
	}
	return otel.Tracer("flashsale").Start(trace.ContextWithSpanContext(ctx, callers[0]), name, trace.WithLinks(links...))
}

const traceparentKey = "traceparent"

// Traceparent spells the context's span for a queue message. It is empty unless the span is sampled.
func Traceparent(ctx context.Context) string {
	if !trace.SpanContextFromContext(ctx).IsSampled() {
		return ""
	}
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	return carrier[traceparentKey]
}

// ParseTraceparent is the inverse of Traceparent.
func ParseTraceparent(traceparent string) trace.SpanContext {
	carrier := propagation.MapCarrier{traceparentKey: traceparent}
	return trace.SpanContextFromContext(propagation.TraceContext{}.Extract(context.Background(), carrier))
}
