// Package nn describes neural networks, and turns them into device operations and ONNX graphs.
//
// An [Architecture] is what a model file says about a network. networks.go turns it into a list of
// layers. Each kind of layer is a type in a file of its own, with the two methods of the interface
// in layer.go:
//
//	dense.go, convolution.go, towers.go, pooled.go       layers with weights
//	relu.go, elu.go                                      activations, listed in activation.go
//	hideswaps.go, flatten.go, channelslast.go,
//	samecolors.go, swapratings.go, dueling.go            layers without weights
//
// A layer adds steps to a plan (plan.go), and a step knows its device operations in both directions.
// Most layers need only the steps in product.go, blend.go and copy.go. A [Pass] allocates a plan's
// arrays for one batch, and collects the steps' operations.
//
// Package autodiff defines every network a second time, as the reference for tests.
package nn
