//go:build !(match3_cuda && cgo)

package cuda

// SyncAll fails in this build.
func (c *Context) SyncAll() error { return errNotBuilt }

// Copy fails in this build.
func (c *Context) Copy(dst, src Ptr, bytes int) error { return errNotBuilt }
