//go:build !cgo

package cpu

func (job *searchJob) onBitboards(verb searchVerb, _ envVariant) func(begin, end int) {
	return job.onReference(verb)
}
