// Package czlib replaces the C binding that the PBF reader imports whenever cgo is
// on, so that building caravan needs neither zlib's headers nor pkg-config.
package czlib

import "compress/zlib"

// NewReader is all that the PBF reader uses.
var NewReader = zlib.NewReader
