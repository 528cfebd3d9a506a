// Kernelreport prints what the compiler made of each kernel, and fails if a kernel that must be fast
// spills or lacks the tensor cores. `make kernel-report` runs it:
//
//	kernelreport CUOBJDUMP ARCH FATBIN...
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

const tensorKernel = "tensor_jobs"

// tensorArchs are those whose tensor-core instructions are looked for.
var tensorArchs = []string{"sm_80", "sm_90"}

func main() {
	if len(os.Args) < 4 {
		fmt.Fprintln(os.Stderr, "usage: kernelreport CUOBJDUMP ARCH FATBIN...")
		os.Exit(2)
	}
	if err := report(os.Stdout, os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, "kernel-report:", err)
		os.Exit(1)
	}
}

func report(w io.Writer, cuobjdump, arch string, fatbins []string) error {
	var kernels []*kernel
	for _, fatbin := range fatbins {
		// Disassembly is slow, so it is only for the kernels that are shown or searched.
		found, err := inspect(cuobjdump, fatbin, func(k *kernel) bool { return k.arch == arch || k.needsTensorCores() })
		if err != nil {
			return err
		}
		kernels = append(kernels, found...)
	}
	if !slices.ContainsFunc(kernels, func(k *kernel) bool { return k.arch == arch }) {
		return fmt.Errorf("there is no code for %q; name one that tools/build-kernels.sh lists, as in sm_90", arch)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	rows := "kernel\tarch\tregisters\tspilled bytes\tshared bytes\tinstructions\ttensor-core\t16-byte accesses\tother accesses\n"
	for _, k := range kernels {
		if k.instructions > 0 {
			rows += fmt.Sprintf("%s\t%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\n",
				k.name, k.arch, k.registers, k.spilled, k.shared, k.instructions, k.tensor, k.wideAccesses, k.narrowAccesses)
		}
	}
	_, err := io.WriteString(table, rows)
	return errors.Join(err, table.Flush(), check(kernels))
}

func (k *kernel) needsTensorCores() bool {
	return k.name == tensorKernel && slices.Contains(tensorArchs, k.arch)
}

// check looks at the code for every architecture. The job kernels hold the networks.
func check(kernels []*kernel) error {
	var faults []error
	for _, k := range kernels {
		if k.spilled > 0 && (strings.HasPrefix(k.name, "classic_") || strings.HasSuffix(k.name, "_jobs")) {
			faults = append(faults, fmt.Errorf("%s spills %d bytes on %s", k.name, k.spilled, k.arch))
		}
	}
	for _, arch := range tensorArchs {
		if !slices.ContainsFunc(kernels, func(k *kernel) bool { return k.name == tensorKernel && k.arch == arch && k.tensor > 0 }) {
			faults = append(faults, fmt.Errorf("%s has no tensor-core instructions on %s", tensorKernel, arch))
		}
	}
	return errors.Join(faults...)
}
