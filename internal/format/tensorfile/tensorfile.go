// Package tensorfile reads and writes the safetensors files that hold models and checkpoints.
package tensorfile

import (
	"bufio"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"

	"github.com/match3-sim/match3/internal/device"
	"github.com/match3-sim/match3/internal/format/atomicfile"
	"github.com/match3-sim/match3/internal/nn"
)

// Format is a kind of file, and the newest version of it.
type Format struct {
	Name    string
	Version int
}

// File is a safetensors file in memory.
type File struct {
	Metadata map[string]string
	tensors  map[string]safetensors.TensorView
}

// New returns an empty file of a format.
func New(format Format) *File {
	return &File{
		Metadata: map[string]string{"kind": format.Name, "format_version": strconv.Itoa(format.Version)},
		tensors:  map[string]safetensors.TensorView{},
	}
}

// Load reads a file and checks its format. Its errors do not name the file.
func Load(path string, format Format) (*File, error) {
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	return Parse(data, format)
}

// KindError tells that a file is of another format.
type KindError struct{ Kind, Wanted string }

func (e KindError) Error() string { return fmt.Sprintf("it is a %.40q, not a %s", e.Kind, e.Wanted) }

// Parse is Load for a file's contents, which it keeps.
func Parse(data []byte, format Format) (*File, error) {
	headerSize, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return nil, fmt.Errorf("the file is cut short or damaged (%w)", err)
	}
	f := &File{header.Metadata(), map[string]safetensors.TensorView{}}
	for name, info := range header.Tensors() {
		if f.tensors[name], err = safetensors.NewTensorView(info.DType, info.Shape, data[8+headerSize:][info.DataOffsets[0]:info.DataOffsets[1]]); err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
	}
	switch kind := f.Metadata["kind"]; kind {
	case format.Name:
	case "":
		return nil, fmt.Errorf("it is not a %s: its metadata names no kind", format.Name)
	default:
		return nil, KindError{kind, format.Name}
	}
	if version, err := strconv.Atoi(f.Metadata["format_version"]); err != nil || version < 1 || version > format.Version {
		return nil, fmt.Errorf("its format version is %.10q and this program reads up to %d; upgrade match3", f.Metadata["format_version"], format.Version)
	}
	return f, nil
}

// read looks at the start first, to refuse a large file of another kind at once.
func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	reader := bufio.NewReader(file)
	start, err := reader.Peek(9)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Unwrap(err)
	}
	if len(start) < 9 || start[8] != '{' {
		return nil, errors.New("it is not a safetensors file")
	}
	return io.ReadAll(reader)
}

// Save writes the file atomically.
func (f *File) Save(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error { return safetensors.SerializeToWriter(f.tensors, f.Metadata, w) })
}

// Seal records a checksum of everything in the file.
func (f *File) Seal() { f.Metadata[checksumKey] = f.checksum() }

// Intact reports whether the file is as it was when it was sealed.
func (f *File) Intact() bool { return f.Metadata[checksumKey] == f.checksum() }

const checksumKey = "crc32"

func (f *File) checksum() string {
	sum := crc32.NewIEEE()
	for _, key := range slices.Sorted(maps.Keys(f.Metadata)) {
		if key != checksumKey {
			sum.Write([]byte(key + f.Metadata[key]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.tensors)) {
		sum.Write([]byte(name))
		sum.Write(f.tensors[name].Data())
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

func (f *File) put(name string, dtype safetensors.DType, shape []int, data []byte) {
	view, err := safetensors.NewTensorView(dtype, sizes(shape), data)
	if err != nil {
		panic(err) // The shape and the data come from the same slice.
	}
	f.tensors[name] = view
}

func sizes(shape []int) []uint64 {
	converted := make([]uint64, len(shape))
	for i, size := range shape {
		converted[i] = uint64(size)
	}
	return converted
}

// PutBytes stores raw little-endian records.
func (f *File) PutBytes(name string, data []byte) {
	f.put(name, safetensors.U8, []int{len(data)}, data)
}

// Bytes returns a tensor's raw contents.
func (f *File) Bytes(name string) ([]byte, error) {
	view, ok := f.tensors[name]
	if !ok {
		return nil, fmt.Errorf("tensor %q is missing", name)
	}
	return view.Data(), nil
}

// Upload copies a tensor's raw contents into a buffer of the same size.
func (f *File) Upload(d device.Device, to device.Buffer, name string) error {
	data, err := f.Bytes(name)
	if err != nil {
		return err
	}
	if len(data) != to.Size {
		return fmt.Errorf("tensor %q has %d bytes, but the settings need %d", name, len(data), to.Size)
	}
	return d.Upload(to, data)
}

// PutTensors stores tensors under a prefix, as float32 or, if half is set, as float16.
func (f *File) PutTensors(prefix string, tensors []nn.Tensor, half bool) error {
	for _, tensor := range tensors {
		if !half {
			f.put(prefix+tensor.Name, safetensors.F32, tensor.Shape, device.Cast[byte](tensor.Values))
			continue
		}
		halves := make([]float16.Float16, len(tensor.Values))
		for i, value := range tensor.Values {
			if halves[i] = float16.Fromfloat32(value); !halves[i].IsFinite() {
				return fmt.Errorf("%s holds %g, which half precision cannot", tensor.Name, value)
			}
		}
		f.put(prefix+tensor.Name, safetensors.F16, tensor.Shape, device.Cast[byte](halves))
	}
	return nil
}

// Tensors reads a network's tensors from under a prefix.
func (f *File) Tensors(prefix string, architecture nn.Architecture) ([]nn.Tensor, error) {
	return f.Fill(prefix, architecture.Tensors())
}

// Fill reads the values of tensors whose names and shapes are known, and returns the tensors.
func (f *File) Fill(prefix string, tensors []nn.Tensor) ([]nn.Tensor, error) {
	for _, tensor := range tensors {
		name := prefix + tensor.Name
		data, err := f.Bytes(name)
		if err != nil {
			return nil, err
		}
		switch view := f.tensors[name]; {
		case !slices.Equal(view.Shape(), sizes(tensor.Shape)):
			return nil, fmt.Errorf("tensor %q has shape %v, but the architecture needs %v", name, view.Shape(), tensor.Shape)
		case view.DType() == safetensors.F32:
			copy(device.Cast[byte](tensor.Values), data)
		case view.DType() == safetensors.F16:
			halves := make([]float16.Float16, len(tensor.Values))
			copy(device.Cast[byte](halves), data)
			for i, half := range halves {
				tensor.Values[i] = half.Float32()
			}
		default:
			return nil, fmt.Errorf("tensor %q is %s; it must be F32 or F16", name, view.DType())
		}
	}
	if !nn.Finite(tensors) {
		return nil, errors.New("some weights are not finite")
	}
	return tensors, nil
}
