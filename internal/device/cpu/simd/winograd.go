package simd

// Winograd's F(4, 3) gets four outputs of a three-tap filter from six products instead of twelve
// (Lavin and Gray, 2016). With the points 0, ±1, ±2 and ∞, the outputs are
// Collect(Spread(inputs) ⊙ WinogradFilter·taps).
const (
	WinogradInputs  = 6
	WinogradOutputs = 4
	// WinogradUnit is the product that Collect adds to every output as it is.
	WinogradUnit = 1
)

// WinogradFilter turns a filter's taps into its six factors.
var WinogradFilter = [WinogradInputs][3]float64{
	{1.0 / 4, 0, 0},
	{-1.0 / 6, -1.0 / 6, -1.0 / 6},
	{-1.0 / 6, 1.0 / 6, -1.0 / 6},
	{1.0 / 24, 1.0 / 12, 1.0 / 6},
	{1.0 / 24, -1.0 / 12, 1.0 / 6},
	{0, 0, 1},
}

// Lines are the operands of a transform, which works on each index alone. The first one's length
// counts for all.
type Lines = [WinogradInputs][]float32

func spreadPortable(to, from *Lines) {
	for i, d0 := range from[0] {
		d1, d2, d3, d4, d5 := from[1][i], from[2][i], from[3][i], from[4][i], from[5][i]
		even1, odd1, even2, odd2 := d4-4*d2, d3-4*d1, d4-d2, d3-d1
		to[0][i], to[5][i] = even2+4*(d0-d2), d5-d3-4*odd2
		to[1][i], to[2][i] = even1+odd1, even1-odd1
		to[3][i], to[4][i] = even2+2*odd2, even2-2*odd2
	}
}

func collectPortable(to, from *Lines, floor float32) {
	for i, m0 := range from[0] {
		even1, odd1 := from[1][i]+from[2][i], from[1][i]-from[2][i]
		even2, odd2 := from[3][i]+from[4][i], from[3][i]-from[4][i]
		to[0][i], to[1][i] = max(m0+even1+even2, floor), max(odd1+2*odd2, floor)
		to[2][i], to[3][i] = max(even1+4*even2, floor), max(from[5][i]+odd1+8*odd2, floor)
	}
}

func expandPortable(to, from *Lines) {
	for i, y0 := range from[0] {
		y1, y2, y3 := from[1][i], from[2][i], from[3][i]
		even1, odd1, even2, odd2 := y0+y2, y1+y3, y0+4*y2, y1+4*y3
		to[0][i], to[5][i] = y0, y3
		to[1][i], to[2][i] = even1+odd1, even1-odd1
		to[3][i], to[4][i] = even2+2*odd2, even2-2*odd2
	}
}
