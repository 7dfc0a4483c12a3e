// Code generated from adapter/buffer.go. DO NOT EDIT.

package scenario

var bufferNames = []string{"color", "hdr", "depth", "normal", "motion", "id", "albedo", "position"}
