//go:build !linux && !windows && !(darwin && cgo)

package filedialog

import "context"

// System returns nil: this build knows no dialogs of the system.
func System(context.Context) Chooser { return nil }
