package files

import (
	"testing"
)

func TestABucketIsFoundAsItsServerExpects(t *testing.T) {
	for _, c := range []struct{ endpoint, region, name, want string }{
		{"", "eu-west-1", "files", "https://files.s3.eu-west-1.amazonaws.com/"},
		{"", "cn-north-1", "files", "https://files.s3.cn-north-1.amazonaws.com.cn/"},
		{"", "eu-west-1", "files.example", "https://s3.eu-west-1.amazonaws.com/files.example"},
		{"http://minio:9000", "", "files", "http://minio:9000/files"},
		{"https://files.example.com", "", "files", "https://files.example.com/files"},
		{"https://files.oss.example.com", "", "files", "https://files.oss.example.com/"},
	} {
		if got, err := bucketAt(c.endpoint, c.region, c.name); err != nil || got.String() != c.want {
			t.Errorf("%v gives %v, %v", c, got, err)
		}
	}
}
