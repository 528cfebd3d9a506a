package device

// Lanes is the number of samples in a tile. Samples vary fastest in memory, so a vector or a warp
// holds one value of many samples, and no board size or channel count wastes any of it.
const Lanes = 32

// Tiles returns the number of tiles that hold count samples, or of panels that hold count outputs.
func Tiles(count int) int { return (count + Lanes - 1) / Lanes }

// At returns the index of one of a sample's width values, in a buffer of [tile][value][lane].
func At(sample, value, width int) int {
	return (sample/Lanes*width+value)*Lanes + sample%Lanes
}

// Layer is a convolution with a square filter of odd Size, padded with zeros to keep the board's
// shape, and a bias. A dense layer is the case where Rows, Cols, Size and Images are 1.
//
// Activations are float32 [tile][image][row][col][channel][lane]. A sample's images go through the
// same weights one by one. The strides lead from one tile to the next, in floats, and may leave
// room for other data between tiles.
//
// Weights are float32 [panel][tap row][tap col][input channel][lane], where output channel o is
// lane o%Lanes of panel o/Lanes. Each panel ends with one more row, the biases. Unused lanes are 0.
type Layer struct {
	Rows, Cols, Size, In, Out, Images, Tiles int
	InputStride, OutputStride                int
	// ReLU applies to this layer's output. InputReLU tells that one made its input.
	ReLU, InputReLU bool
	// Mixed lets a device round the products' operands to bf16, if that is faster. Sums stay float32.
	Mixed bool
}

// FanIn returns the number of inputs that one output sees.
func (l Layer) FanIn() int { return l.Size * l.Size * l.In }

// Weights returns the number of floats in the layer's weights.
func (l Layer) Weights() int { return Tiles(l.Out) * (l.FanIn() + 1) * Lanes }

// WeightAt returns the index of a weight. Row FanIn() is the bias.
func (l Layer) WeightAt(row, output int) int { return At(output, row, l.FanIn()+1) }

// Forward computes a layer's output.
type Forward struct {
	Layer
	Weights View[Weight]
	Input   View[Activation]
	Output  Buffer[Activation]
}

// InputGradient carries a gradient back through a layer, and through the ReLU before it.
// Gradients of activations are always with respect to the values before their ReLU.
type InputGradient struct {
	Layer
	Weights    View[Weight]
	Input      View[Activation]
	OutputGrad View[ActivationGrad]
	InputGrad  Buffer[ActivationGrad]
}

// WeightGradient computes the gradient of a layer's weights and biases.
type WeightGradient struct {
	Layer
	Input      View[Activation]
	OutputGrad View[ActivationGrad]
	WeightGrad Buffer[WeightGrad]
}

// ELU replaces each negative x in Values with e^x − 1.
type ELU struct{ Values Buffer[Activation] }

// ELUGradient carries Grad, in place, back through the ELU that made Values.
type ELUGradient struct {
	Values View[Activation]
	Grad   Buffer[ActivationGrad]
}

// Term is a part of one of Blend's results: Weight times the input Row, and times the input Partner
// too unless that is negative. Last is 1 in the term that ends a result, and otherwise 0.
type Term struct {
	Last, Row, Partner int32
	Weight             float32
}

// Blend computes fixed sums of a sample's values, which is how a network rearranges, pools or
// compares them. Input and Output are float32 [tile][value][lane], with In and Out values.
type Blend struct {
	Tiles, In, Out int
	// Terms has at least one for each result, in their order.
	Terms  []Term
	Input  View[Activation]
	Output Buffer[Activation]
}

// Optimizer holds an optimizer's settings. SGD ignores the betas and Epsilon.
type Optimizer struct {
	Rate, Beta1, Beta2, Epsilon float32
	// TargetEvery is the number of updates from one copy of Weights into Target to the next,
	// or 0 if there is no Target.
	TargetEvery uint64
	// Span is the number of updates over which the rate falls to 0 in a straight line; 0 keeps it level.
	Span uint64
}

// RateAfter returns the learning rate after some updates.
func (o Optimizer) RateAfter(updates uint64) float32 {
	if o.Span == 0 {
		return o.Rate
	}
	return o.Rate * max(0, 1-float32(updates)/float32(o.Span))
}

// SGD takes a step of plain gradient descent.
type SGD struct {
	Optimizer Optimizer
	Updates   View[UpdateCount]
	Gradient  View[WeightGrad]
	Weights   Buffer[Weight]
	Target    Buffer[TargetWeight]
}

// Adam takes a step of Adam, with PyTorch's form of the bias corrections.
type Adam struct {
	SGD
	Means   Buffer[FirstMoment]
	Squares Buffer[SecondMoment]
}

func (Forward) op()        {}
func (InputGradient) op()  {}
func (WeightGradient) op() {}
func (ELU) op()            {}
func (ELUGradient) op()    {}
func (Blend) op()          {}
func (SGD) op()            {}
