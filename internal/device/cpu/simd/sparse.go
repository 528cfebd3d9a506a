package simd

// Step is the multiple that the widths of sparse operations come in.
const Step = 8

// Entries holds values that are not zero, each with a place in a dense operand.
type Entries struct {
	Values []float32
	Places []int32
}

// List is the entries from Begin to End, and the place of the row that they go with.
type List struct{ Begin, End, Row int32 }

// Compress makes Count lists of values that are not zero. List i looks at Rows rows of From, which
// start at i·Step, and are Width long and Stride apart. Places has a place for each of a list's values,
// with no gaps between the rows. The entries go into To from At on, where there must be room for
// every value, and Ends[i] tells where list i's end.
type Compress struct {
	To                                   Entries
	From                                 []float32
	Places, Ends                         []int32
	At, Count, Step, Rows, Width, Stride int
}

// Sparse is a product with lists, none of them empty. A list's row is Width floats of Rows, and each
// of its entries has as many in Dense:
//
//	Gather:  row += Σ value · dense
//	Scatter: dense += value · row
type Sparse struct {
	Entries
	Lists       []List
	Rows, Dense []float32
	Width       int
	// Gap is left out of Dense after every Lanes floats of a width, which must then be whole rows
	// and at most GatherWidth. Only Gather takes one.
	Gap int
	// Ahead is brought toward the cache, a row with each list.
	Ahead []float32
}

func compressPortable(c Compress) {
	for list := range c.Count {
		for row := range c.Rows {
			for i, value := range c.From[list*c.Step+row*c.Stride:][:c.Width] {
				if value != 0 {
					c.To.Values[c.At], c.To.Places[c.At] = value, c.Places[row*c.Width+i]
					c.At++
				}
			}
		}
		c.Ends[list] = int32(c.At)
	}
}

func gatherPortable(s Sparse) {
	for _, list := range s.Lists {
		row := s.Rows[list.Row:][:s.Width]
		for entry := list.Begin; entry < list.End; entry++ {
			for first, at := 0, int(s.Places[entry]); first < len(row); first, at = first+Lanes, at+Lanes+s.Gap {
				addScaledPortable(row[first:min(first+Lanes, len(row))], s.Dense[at:], s.Values[entry])
			}
		}
	}
}

func scatterPortable(s Sparse) {
	for _, list := range s.Lists {
		for entry := list.Begin; entry < list.End; entry++ {
			addScaledPortable(s.Dense[s.Places[entry]:][:s.Width], s.Rows[list.Row:], s.Values[entry])
		}
	}
}
