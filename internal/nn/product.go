package nn

import "github.com/match3-sim/match3/internal/device"

// product is the step that multiplies by weights and adds biases, for dense layers and convolutions alike.
type product struct {
	from, to place
	// shape lacks what depends on the batch and on the arrays, which layer fills in.
	shape device.Layer

	// name is the layer's in a model file.
	name string
	// filter is the shape of one output's weights in PyTorch, and row finds each of them in the devices' order.
	filter []int
	row    func(index int) int
	// gain scales the starting weights.
	gain float32
	// firstWeight is where its weights start among the network's.
	firstWeight int
}

func (p *plan) addProduct(s product) {
	s.firstWeight = p.weightCount()
	p.products = append(p.products, &s)
	p.add(&s)
}

func (s *product) forward(m memory) []device.Op {
	return []device.Op{device.Forward{
		Layer:   s.layer(m),
		Weights: partOf(s, m.weights).View(),
		Input:   m.values(s.from).View(),
		Output:  m.values(s.to),
	}}
}

func (s *product) backward(m memory) []device.Op {
	ops := []device.Op{device.WeightGradient{
		Layer:      s.layer(m),
		Input:      m.values(s.from).View(),
		OutputGrad: m.grad(s.to).View(),
		WeightGrad: partOf(s, m.weightGrad),
	}}
	if !m.needsGrad(s.from.array) {
		return ops
	}
	return append(ops, device.InputGradient{
		Layer:      s.layer(m),
		Weights:    partOf(s, m.weights).View(),
		Input:      m.values(s.from).View(),
		OutputGrad: m.grad(s.to).View(),
		InputGrad:  m.grad(s.from),
	})
}

func (s *product) layer(m memory) device.Layer {
	layer := s.shape
	layer.Tiles = m.tiles
	layer.Mixed = m.mixed
	layer.InputStride = m.width(s.from) * device.Lanes
	layer.OutputStride = m.width(s.to) * device.Lanes
	return layer
}

// partOf returns a product's part of a buffer that is laid out as the network's weights are.
func partOf[T any](s *product, weights device.Buffer[T]) device.Buffer[T] {
	return weights.Slice(s.firstWeight*floatBytes, s.shape.Weights()*floatBytes)
}
