//go:build !cgo

package cpu

// HasBitboards tells whether this build has the fast rules, which need cgo.
const HasBitboards = false

func (job *envJob) onBitboards(envVariant) func(begin, end int) { return job.onReference }
