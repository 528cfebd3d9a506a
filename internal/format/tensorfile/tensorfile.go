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

	"github.com/match3-sim/match3/internal/format/atomicfile"
)

// A file begins with the size of its header, which is JSON. The tensors' data follows that.
const headerSizeBytes = 8

// These are the keys of the metadata that this package writes.
const (
	kindKey     = "kind"
	versionKey  = "format_version"
	checksumKey = "crc32"
)

// Format is a kind of file, and the newest version of it.
type Format struct {
	Name    string
	Version int
	// Metadata goes into every new file. CheckMetadata, if it is set, may refuse a file that is read.
	Metadata      map[string]string
	CheckMetadata func(map[string]string) error
}

// File is a safetensors file in memory.
type File struct {
	Metadata map[string]string
	tensors  map[string]safetensors.TensorView
}

// New returns an empty file of a format.
func New(format Format) *File {
	metadata := map[string]string{kindKey: format.Name, versionKey: strconv.Itoa(format.Version)}
	maps.Copy(metadata, format.Metadata)
	return &File{Metadata: metadata, tensors: map[string]safetensors.TensorView{}}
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
	f := &File{Metadata: header.Metadata(), tensors: map[string]safetensors.TensorView{}}
	body := data[headerSizeBytes+headerSize:]
	for name, info := range header.Tensors() {
		begin, end := info.DataOffsets[0], info.DataOffsets[1]
		view, err := safetensors.NewTensorView(info.DType, info.Shape, body[begin:end])
		if err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		f.tensors[name] = view
	}
	if err := f.checkFormat(format); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) checkFormat(format Format) error {
	kind := f.Metadata[kindKey]
	if kind == "" {
		return fmt.Errorf("it is not a %s: its metadata names no kind", format.Name)
	}
	if kind != format.Name {
		return KindError{Kind: kind, Wanted: format.Name}
	}
	version, err := strconv.Atoi(f.Metadata[versionKey])
	if err != nil || version < 1 || version > format.Version {
		return fmt.Errorf("its format version is %.10q and this program reads up to %d; upgrade match3", f.Metadata[versionKey], format.Version)
	}
	if format.CheckMetadata == nil {
		return nil
	}
	return format.CheckMetadata(f.Metadata)
}

// read looks at the start first, to refuse a large file of another kind at once.
func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	reader := bufio.NewReader(file)
	start, err := reader.Peek(headerSizeBytes + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Unwrap(err)
	}
	if len(start) <= headerSizeBytes || start[headerSizeBytes] != '{' {
		return nil, errors.New("it is not a safetensors file")
	}
	return io.ReadAll(reader)
}

// Save writes the file atomically.
func (f *File) Save(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		return safetensors.SerializeToWriter(f.tensors, f.Metadata, w)
	})
}

// Seal records a checksum of everything in the file.
func (f *File) Seal() { f.Metadata[checksumKey] = f.checksum() }

// Intact reports whether the file is as it was when it was sealed.
func (f *File) Intact() bool { return f.Metadata[checksumKey] == f.checksum() }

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

// SizedBytes is Bytes for a tensor that must have a size.
func (f *File) SizedBytes(name string, size int) ([]byte, error) {
	data, err := f.Bytes(name)
	if err != nil {
		return nil, err
	}
	if len(data) != size {
		return nil, fmt.Errorf("tensor %q has %d bytes, but the settings need %d", name, len(data), size)
	}
	return data, nil
}
