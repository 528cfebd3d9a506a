//go:build match3_cuda && cgo

package cuda

// #include <cuda.h>
import "C"

import (
	"errors"
	"fmt"
	"reflect"

	"gorgonia.org/cu"
)

// driverError is a CUresult other than success.
type driverError C.CUresult

func (e driverError) Error() string { return fmt.Sprintf("CUDA error %d", int(e)) }

// status turns the result of a direct driver call into an error.
func status(code C.CUresult) error {
	if code == C.CUDA_SUCCESS {
		return nil
	}
	return driverError(code)
}

// resultOf finds the CUresult in an error from status or from gorgonia.org/cu.
func resultOf(err error) (code C.CUresult, ok bool) {
	if e, ok := errors.AsType[driverError](err); ok {
		return C.CUresult(e), true
	}
	for ; err != nil; err = errors.Unwrap(err) {
		// The type of cu's errors is an integer that it does not export.
		if reflect.TypeOf(err) == reflect.TypeOf(cu.Success) {
			return C.CUresult(reflect.ValueOf(err).Int()), true
		}
	}
	return C.CUDA_SUCCESS, false
}

// check says what could not be done, in the driver's own words. It returns nil for a nil err.
func check(action string, err error) error {
	if err == nil {
		return nil
	}
	var name, text *C.char
	code, ok := resultOf(err)
	if !ok || C.cuGetErrorName(code, &name) != C.CUDA_SUCCESS || C.cuGetErrorString(code, &text) != C.CUDA_SUCCESS {
		return fmt.Errorf("cannot %s: %w", action, err)
	}
	return fmt.Errorf("cannot %s: %s (%s)%s", action, C.GoString(text), C.GoString(name), cure(code))
}

// cure is advice for the failures that a user can mend.
func cure(code C.CUresult) string {
	switch code {
	case C.CUDA_ERROR_OUT_OF_MEMORY:
		return "; stop other programs that use the GPU, or use --device cpu"
	case C.CUDA_ERROR_DEVICE_UNAVAILABLE:
		return "; another program may hold the GPU in exclusive mode, so check nvidia-smi"
	case C.CUDA_ERROR_NO_BINARY_FOR_GPU, C.CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
		return "; update the NVIDIA driver, or use --device cpu"
	case C.CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
		return "; install the driver's libnvidia-ptxjitcompiler, or use --device cpu"
	case C.CUDA_ERROR_LAUNCH_TIMEOUT:
		return "; use a smaller batch, or a GPU that drives no display"
	default:
		return ""
	}
}
