package input

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	_, _, _ int64 // the times of creation, access and writing
	changed int64
	_       uint64 // the attributes, and padding
}

// changeTime returns a file's ChangeTime, or 0 if it has none.
func changeTime(path string) int64 {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close() //nolint:errcheck // nothing was written
	var info basicInfo
	buffer := (*byte)(unsafe.Pointer(&info))
	size := uint32(unsafe.Sizeof(info))
	if windows.GetFileInformationByHandleEx(windows.Handle(file.Fd()), windows.FileBasicInfo, buffer, size) != nil {
		return 0
	}
	return info.changed
}

// IdentityOf returns the identity of the file at path, if there is one.
func IdentityOf(path string) (Identity, bool) {
	file, err := os.Open(path)
	if err != nil {
		return Identity{}, false
	}
	defer file.Close() //nolint:errcheck // nothing was written
	var info windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info) != nil {
		return Identity{}, false
	}
	number := uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
	size := int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow)
	return Identity{uint64(info.VolumeSerialNumber), number, size, info.LastWriteTime.Nanoseconds()}, true
}
