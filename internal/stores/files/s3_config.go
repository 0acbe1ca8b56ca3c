package files

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/aws/smithy-go/aws-http-auth/credentials"
)

// s3Config is what s3://[KEY:SECRET@]BUCKET[/PREFIX][?region=REGION&endpoint=URL] says.
type s3Config struct {
	bucket *url.URL
	// prefix is empty, or ends with a slash.
	prefix      string
	region      string
	credentials credentials.Credentials
}

// plainPath needs no escaping, on which servers' signatures disagree.
var plainPath = regexp.MustCompile(`^[\w-][\w.-]*(/[\w-][\w.-]*)*$`)

// parseS3 keeps the secret out of its errors. What the URL leaves out comes from AWS's usual variables, and from
// nowhere else.
func parseS3(address string) (s3Config, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Port() != "" || !plainPath.MatchString(parsed.Host+strings.TrimSuffix(parsed.Path, "/")) {
		return s3Config{}, errors.New("write the URL as s3://BUCKET/PREFIX, in letters, digits, dots, _ and -; " +
			"for a server other than Amazon's add ?endpoint=https://HOST:PORT")
	}
	query := parsed.Query()
	for name := range query {
		if name != "region" && name != "endpoint" {
			return s3Config{}, fmt.Errorf("the URL has no parameter %.40q; it takes region and endpoint", name)
		}
	}
	config := s3Config{
		region:      cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"), "us-east-1"),
		credentials: credentialsOf(parsed.User),
	}
	if prefix := strings.Trim(parsed.Path, "/"); prefix != "" {
		config.prefix = prefix + "/"
	}
	if config.credentials.AccessKeyID == "" || config.credentials.SecretAccessKey == "" {
		return s3Config{}, errors.New(
			"there are no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or write s3://KEY:SECRET@BUCKET")
	}
	config.bucket, err = bucketAt(cmp.Or(query.Get("endpoint"), os.Getenv("AWS_ENDPOINT_URL")), config.region, parsed.Host)
	return config, err
}

func credentialsOf(user *url.Userinfo) credentials.Credentials {
	if user != nil {
		secret, _ := user.Password()
		return credentials.Credentials{AccessKeyID: user.Username(), SecretAccessKey: secret}
	}
	return credentials.Credentials{
		AccessKeyID: os.Getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY"),
		SessionToken: os.Getenv("AWS_SESSION_TOKEN"),
	}
}

// bucketAt puts the bucket's name in the path, unless the endpoint's host begins with it.
func bucketAt(endpoint, region, name string) (*url.URL, error) {
	if endpoint == "" {
		endpoint = "https://s3." + region + ".amazonaws.com"
		if strings.HasPrefix(region, "cn-") {
			endpoint += ".cn"
		}
		// Amazon's certificates cover no name with dots.
		if !strings.Contains(name, ".") {
			endpoint = strings.Replace(endpoint, "//", "//"+name+".", 1)
		}
	}
	server, err := url.Parse(endpoint)
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Host == "" {
		return nil, errors.New("write the endpoint as https://HOST or http://HOST:PORT")
	}
	bucket := &url.URL{Scheme: server.Scheme, Host: server.Host, Path: "/" + name}
	if domain, named := strings.CutPrefix(server.Host, name+"."); named && strings.Count(domain, ".") >= 2 {
		bucket.Path = "/"
	}
	return bucket, nil
}
