package connections

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html/charset"

	"github.com/flowledger/flowledger/aggregates/instance"
	"github.com/flowledger/flowledger/model"
)

const maxResponseBytes = 1 << 20

var errTooLarge = errors.New("the answer is larger than 1 MiB; ask for less, or leave this to a worker")

// exchange sends a request and reads its answer. With an error, the status is set if one came.
func (h Handler) exchange(request *http.Request, secret http.Header) (instance.Response, error) {
	answer, err := h.Store.Outbound.Do(request)
	if err != nil {
		return instance.Response{}, err
	}
	defer answer.Body.Close()
	response := instance.Response{Status: answer.StatusCode}
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxResponseBytes+1))
	if err != nil {
		return response, fmt.Errorf("the answer broke off: %w", err)
	}
	if len(body) > maxResponseBytes {
		return response, errTooLarge
	}
	contentType := answer.Header.Get("Content-Type")
	text := decodeText(body, contentType)
	if answer.StatusCode/100 == 2 {
		response.Body = parseBody(text, contentType)
		return response, nil
	}
	response.Excerpt = fmt.Sprintf("%.300s", strings.Join(strings.Fields(withoutSecrets(text, secret)), " "))
	response.RetryAfter = retryAfter(answer.Header.Get("Retry-After"), time.Now())
	return response, nil
}

// decodeText takes a body for UTF-8, unless its type names another encoding.
func decodeText(body []byte, contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	if encoding, _ := charset.Lookup(parameters["charset"]); encoding != nil {
		decoded, err := encoding.NewDecoder().Bytes(body)
		if err == nil {
			body = decoded
		}
	}
	return string(bytes.ToValidUTF8(bytes.TrimPrefix(body, []byte("\ufeff")), []byte("\uFFFD")))
}

func isJSON(contentType string) bool { return strings.Contains(strings.ToLower(contentType), "json") }

// parseBody gives nil for no body, the value of JSON, and otherwise the text. Many servers label JSON wrongly, so an
// object or a list counts whatever its type.
func parseBody(text, contentType string) any {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" {
		return nil
	}
	if (isJSON(contentType) || trimmed[0] == '{' || trimmed[0] == '[') && json.Valid([]byte(trimmed)) {
		var holder model.Variables
		if holder.UnmarshalJSON([]byte(`{"":`+trimmed+`}`)) == nil {
			return holder[""]
		}
	}
	return text
}

// retryAfter reads seconds or a date. It is zero for anything else.
func retryAfter(header string, now time.Time) time.Duration {
	seconds, err := strconv.ParseUint(header, 10, 32)
	if err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	}
	at, err := http.ParseTime(header)
	if err != nil {
		return 0
	}
	return max(at.Sub(now), 0)
}

// withoutSecrets is for text that goes into the log: a server that refuses a key often quotes it.
func withoutSecrets(text string, secret http.Header) string {
	const shortest = 4
	var parts []string
	for name := range secret {
		parts = append(parts, strings.Fields(secret.Get(name))...)
	}
	slices.SortFunc(parts, func(a, b string) int { return len(b) - len(a) })
	for _, part := range parts {
		if len(part) >= shortest {
			text = strings.ReplaceAll(text, part, "***")
		}
	}
	return text
}
