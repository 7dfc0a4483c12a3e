package ibl

// convolve returns p as a GGX surface mirrors it along its normal.
//
// Turning about y leaves the lobe alone, so what one row adds to another is a
// circular convolution, which is a product of their spectra.
func convolve(p *panorama, roughness float64) *panorama {
	n, r := p.width, newRoots(p.width)
	spectra := make([]spectrum, p.height)
	parallel(p.height, func(y int) { spectra[y] = newSpectrum(r, p.row(y)) })

	alpha := roughness * roughness
	out := &panorama{n, p.height, make([]float32, len(p.pixels))}
	// A row and its mirror image in the horizon share their weights.
	parallel(p.height/2, func(y int) {
		last := p.height - 1
		upper, lower := make(spectrum, n/2+1), make(spectrum, n/2+1)
		weights := make([]complex128, n)
		sinY, cosY := p.polar(y)
		var total float64
		// The weights along a row are real and even, and so is their spectrum:
		// one transform serves two rows, as its real and imaginary parts.
		for from := 0; from < p.height; from += 2 {
			sinA, cosA := p.polar(from)
			sinB, cosB := p.polar(from + 1)
			for x := range n/2 + 1 {
				across := sinY * real(r[x])
				w := complex(sinA*lobe(alpha, cosY*cosA+across*sinA), sinB*lobe(alpha, cosY*cosB+across*sinB))
				weights[x], weights[(n-x)&(n-1)] = w, w
			}
			r.transform(weights)
			total += real(weights[0]) + imag(weights[0])
			upper.add(weights, spectra[from], spectra[from+1])
			lower.add(weights, spectra[last-from], spectra[last-from-1])
		}
		upper.toRow(r, out.row(y), 1/total)
		lower.toRow(r, out.row(last-y), 1/total)
	})
	return out
}

// lobe is the weight, at any scale, of light whose direction has the given
// cosine to the normal: that cosine times the GGX density of the half vector.
func lobe(alpha, cos float64) float64 {
	if cos <= 0 {
		return 0
	}
	d := (1+cos)/2*(alpha*alpha-1) + 1
	return cos / (d * d)
}

// spectrum is the frequencies 0 to n/2 of a row of n texels, by channel. The
// others are their conjugates.
type spectrum [][3]complex128

func newSpectrum(r roots, row []float32) spectrum {
	s, v := make(spectrum, len(r)/2+1), make([]complex128, len(r))
	for c := range 3 {
		for x := range v {
			v[x] = complex(float64(row[3*x+c]), 0)
		}
		r.transform(v)
		for k := range s {
			s[k][c] = v[k]
		}
	}
	return s
}

// add adds a times the real parts of weights, and b times the imaginary parts.
func (s spectrum) add(weights []complex128, a, b spectrum) {
	for k := range s {
		wa, wb := real(weights[k]), imag(weights[k])
		for c := range 3 {
			va, vb := a[k][c], b[k][c]
			s[k][c] += complex(wa*real(va)+wb*real(vb), wa*imag(va)+wb*imag(vb))
		}
	}
}

// toRow undoes newSpectrum, and scales the texels.
func (s spectrum) toRow(r roots, row []float32, scale float64) {
	n := len(r)
	v := make([]complex128, n)
	for c := range 3 {
		for k := range s {
			v[k], v[(n-k)&(n-1)] = complex(real(s[k][c]), -imag(s[k][c])), s[k][c]
		}
		r.transform(v)
		for x := range v {
			row[3*x+c] = float32(max(0, real(v[x])*scale/float64(n)))
		}
	}
}
