package events

var fileFacts = []factType{
	of[UploadBegun]().since(2), of[FileUploaded]().since(2), of[FileAttached]().since(2), of[FileKept]().since(2),
	of[FileRemoved]().since(2),
}

// UploadBegun comes before a file's first byte is stored, so that the log knows all that the file store holds, also
// after a crash. Its actor is the uploader.
type UploadBegun struct{}

// FileUploaded means that the whole file is durable in the file store.
type FileUploaded struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// FileAttached comes just before the append by which an instance takes the file. That append may still fail.
type FileAttached struct {
	InstanceID string `json:"instanceId"`
}

// FileKept means that an instance was found to have taken the file, which therefore no longer expires.
type FileKept struct{}

// FileRemoved means that nothing can take the file any more, and that its bytes are to be deleted.
type FileRemoved struct{}

// The stored names.

func (*UploadBegun) EventType() string  { return "UploadBegun" }
func (*FileUploaded) EventType() string { return "FileUploaded" }
func (*FileAttached) EventType() string { return "FileAttached" }
func (*FileKept) EventType() string     { return "FileKept" }
func (*FileRemoved) EventType() string  { return "FileRemoved" }
