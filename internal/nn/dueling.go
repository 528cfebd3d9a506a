package nn

import "github.com/match3-sim/match3/internal/format/onnx"

// dueling takes the actions' advantages and then the board's value, and gives each action's Q-value:
// the value, plus its advantage, less the mean advantage (Wang et al., 2016).
type dueling struct{}

func (dueling) plan(p *plan) {
	actions := p.arch.Actions()
	value := actions // It follows the advantages.
	p.addBlend(actions, list(), func() (s sums) {
		for action := range actions {
			for other := range actions {
				s.add(other, -1/float32(actions))
			}
			s.add(value, 1)
			s.add(action, 1)
			s.end()
		}
		return s
	})
}

func (dueling) export(e exporter, x onnx.Value) onnx.Value {
	actions := e.arch.Actions()
	advantages := e.Slice(x, channelAxis, 0, actions)
	mean := e.OpWith("ReduceMean", []onnx.Value{advantages}, onnx.Ints("axes", channelAxis))
	value := e.Slice(x, channelAxis, actions, actions+1)
	return e.Op("Add", advantages, e.Op("Sub", value, mean))
}
