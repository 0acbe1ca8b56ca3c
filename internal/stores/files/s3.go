package files

import (
	"context"
	"crypto/sha256"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/aws/smithy-go/aws-http-auth/sigv4"
	v4 "github.com/aws/smithy-go/aws-http-auth/v4"
	"github.com/cenkalti/backoff/v5"

	"github.com/flowledger/flowledger/internal/base/retry"
	"github.com/flowledger/flowledger/internal/core/blobs"
)

// S3 keeps each key as an object of a bucket.
type S3 struct {
	s3Config
	client *http.Client
	signer *sigv4.Signer
	// spool is the folder in which a file waits until all of it has come.
	spool string
}

// OpenS3 checks that the bucket at an s3:// URL can be reached. Files on their way there pass through the folder
// spool, or the system's temporary one if that is empty.
func OpenS3(ctx context.Context, address, spool string) (*S3, error) {
	config, err := parseS3(address)
	if err != nil {
		return nil, err
	}
	s := &S3{
		s3Config: config, spool: spool,
		client: &http.Client{
			Transport: &http.Transport{
				Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
				TLSHandshakeTimeout: 10 * time.Second, ResponseHeaderTimeout: time.Minute, IdleConnTimeout: 15 * time.Second,
				MaxIdleConnsPerHost: 16, DisableCompression: true,
			},
			// A signature holds for one host only.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		signer: sigv4.New(func(o *v4.SignerOptions) { o.DisableDoublePathEscape, o.AddPayloadHashHeader = true, true }),
	}
	// Without the right to list, S3 would not tell a missing object from a forbidden one.
	list := *s.bucket
	list.RawQuery = url.Values{"list-type": {"2"}, "max-keys": {"1"}, "prefix": {s.prefix}}.Encode()
	if err := s.do(ctx, http.MethodGet, &list, nothing); err != nil {
		return nil, err
	}
	return s, nil
}

// payload is the body of a request, which can be sent more than once.
type payload struct {
	content io.ReaderAt
	size    int64
	sha256  [sha256.Size]byte
}

var nothing = payload{sha256: sha256.Sum256(nil)}

// Put implements [blobs.Store]. S3 wants a length and a digest before the first byte, so the content goes to a
// temporary file first. That also keeps a slow sender from holding a request open, and lets a failed one be repeated.
func (s *S3) Put(ctx context.Context, key blobs.Key, content io.Reader) error {
	if s.spool != "" {
		if err := os.MkdirAll(s.spool, 0o700); err != nil {
			return err
		}
	}
	file, err := os.CreateTemp(s.spool, "flowledger-upload-")
	if err != nil {
		return err
	}
	// Where a file can live on without a name, not even a crash leaves it behind.
	if os.Remove(file.Name()) != nil {
		defer os.Remove(file.Name())
	}
	defer file.Close()
	digest := sha256.New()
	size, err := io.Copy(io.MultiWriter(file, digest), interruptible{ctx, content})
	if err != nil {
		return err
	}
	return s.do(ctx, http.MethodPut, s.object(key), payload{file, size, [sha256.Size]byte(digest.Sum(nil))})
}

// Open implements [blobs.Store].
func (s *S3) Open(ctx context.Context, key blobs.Key) (io.ReadCloser, error) {
	return s.send(ctx, http.MethodGet, s.object(key), nothing)
}

// Delete implements [blobs.Store].
func (s *S3) Delete(ctx context.Context, key blobs.Key) error {
	if err := s.do(ctx, http.MethodDelete, s.object(key), nothing); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s *S3) object(key blobs.Key) *url.URL { return s.bucket.JoinPath(s.prefix + string(key)) }

// do is send for a request whose answer says nothing more.
func (s *S3) do(ctx context.Context, method string, target *url.URL, body payload) error {
	answer, err := s.send(ctx, method, target, body)
	if err != nil {
		return err
	}
	return answer.Close()
}

// send gives the body of a successful answer. S3 asks its clients to repeat what fails on its side.
func (s *S3) send(ctx context.Context, method string, target *url.URL, body payload) (answer io.ReadCloser, err error) {
	try := func() error {
		request, err := s.sign(ctx, method, target, body)
		if err != nil {
			return backoff.Permanent(err)
		}
		response, err := s.client.Do(request)
		if err != nil {
			return err
		}
		if response.StatusCode < http.StatusMultipleChoices {
			answer = response.Body
			return nil
		}
		defer response.Body.Close()
		if response.StatusCode >= http.StatusInternalServerError {
			return refusalOf(response)
		}
		return backoff.Permanent(refusalOf(response))
	}
	err = retry.Until(ctx, retry.Pauses(time.Second), try, backoff.WithMaxTries(5))
	return answer, err
}

func (s *S3) sign(ctx context.Context, method string, target *url.URL, body payload) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, target.String(), nil)
	if err != nil {
		return nil, err
	}
	if body.size > 0 {
		request.Body, request.ContentLength = io.NopCloser(io.NewSectionReader(body.content, 0, body.size)), body.size
	}
	err = s.signer.SignRequest(&sigv4.SignRequestInput{
		Request: request, PayloadHash: body.sha256[:], Credentials: s.credentials, Service: "s3", Region: s.region,
	})
	return request, err
}

func refusalOf(response *http.Response) error {
	var refusal struct{ Code, Message string }
	if xml.NewDecoder(io.LimitReader(response.Body, 64<<10)).Decode(&refusal) != nil || refusal.Code == "" {
		return fmt.Errorf("%s answered %q, and not as S3 does; check the endpoint", response.Request.URL.Host,
			response.Status)
	}
	if refusal.Code == "NoSuchKey" {
		return fs.ErrNotExist
	}
	return fmt.Errorf("S3 answered %.80s: %.300s", refusal.Code, refusal.Message)
}
