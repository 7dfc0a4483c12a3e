// Package srgb converts between linear light and sRGB values, both from 0 to 1.
package srgb

import "math"

// Decode returns the linear light of an sRGB value.
func Decode(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

// Encode returns the sRGB value of linear light.
func Encode(v float64) float64 {
	if v <= 0.0031308 {
		return 12.92 * v
	}
	return 1.055*math.Pow(v, 1/2.4) - 0.055
}

// Byte returns the 8-bit sRGB value of linear light, clamped.
func Byte(v float32) uint8 { return uint8(math.Round(255 * Encode(float64(min(max(v, 0), 1))))) }
