package cpu

import (
	"testing"

	"github.com/unroll-app/unroll/compute/backend/backendtest"
)

func TestConformance(t *testing.T) { backendtest.Run(t, Backend{}) }
