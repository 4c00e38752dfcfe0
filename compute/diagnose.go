package compute

import (
	"context"
	"fmt"

	"github.com/unroll-app/unroll/compute/quality"
)

// Finding is one thing that a user should know about an embedding.
type Finding = quality.Finding

// Diagnose returns what went wrong, if anything. It never looks at ground truth.
func (e *Embedding) Diagnose(context.Context) (findings []Finding, err error) {
	if e.Pieces > 1 {
		findings = append(findings, Finding{Kind: quality.Disconnected, Message: fmt.Sprintf("The graph is in %d pieces.", e.Pieces)})
	}
	return findings, nil
}
