package console

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/flowledger/flowledger/api"
)

// Every form carries a random value in the template "once", by which it counts once however often it is sent.
const (
	onceControl = "once"
	// makesControl marks a form that makes a new thing. It counts once even if it was changed between the sendings.
	makesControl = "makes"
)

var onceValue = regexp.MustCompile(`^\w{1,64}$`)

// sending is a posted form that can be told from its repeats.
type sending struct {
	once string
	// key is the same for each repeat, and digest for each that is unchanged.
	key, digest string
}

func (v *visit) readSending() sending {
	s := sending{once: v.form.Get(onceControl)}
	if !v.posted() || v.drawsDraft() || !onceValue.MatchString(s.once) {
		return sending{}
	}
	content := []byte(v.form.Encode())
	if posted := v.request.MultipartForm; posted != nil {
		for _, name := range slices.Sorted(maps.Keys(posted.File)) {
			for _, file := range posted.File[name] {
				content = fmt.Appendf(content, " %q %q %d", name, file.Filename, file.Size)
			}
		}
	}
	s.digest = fingerprint(v.request.URL.Path, string(content))
	s.key = s.digest
	if v.form.Has(makesControl) {
		s.key = fingerprint(v.request.URL.Path, s.once)
	}
	return s
}

func fingerprint(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// person names the visitor among those of all tenants, without saying who they are.
func (v *visit) person() string { return fingerprint(v.session.Tenant(), v.me.ID) }

// serveOnce answers a form that has taken effect as it was answered then. A repeat waits for the sending before it.
func (v *visit) serveOnce(serve func(*visit) error) error {
	v.sending = v.readSending()
	if v.sending.key == "" {
		return serve(v)
	}
	name := v.person() + v.sending.key
	if err := v.receipts.turns.Lock(v.ctx, name); err != nil {
		return err
	}
	defer v.receipts.turns.Unlock(name)
	if earlier, repeats := v.receipts.find(name, v.Now()); repeats {
		return v.answerRepeat(earlier)
	}
	ctx, release := outlast(v.ctx)
	defer release()
	v.ctx = ctx
	err := serve(v)
	v.ctx = v.request.Context()
	if v.receipt.address != "" {
		v.receipt.digest, v.receipt.at = v.sending.digest, v.Now()
		v.receipts.add(name, v.receipt)
	}
	return err
}

// outlast ends a while after a request does. A second click breaks off the first, whose command must still finish.
func outlast(request context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(request))
	stop := context.AfterFunc(request, func() { time.AfterFunc(30*time.Second, cancel) })
	return ctx, func() {
		stop()
		cancel()
	}
}

func (v *visit) answerRepeat(earlier receipt) error {
	switch {
	case earlier.digest != v.sending.digest:
		return v.redirect(earlier.address, changedAfterSending)
	case earlier.page != nil:
		v.doneAt(earlier.address)
		v.rememberPosition()
		return v.send("layout.html", earlier.page)
	}
	return v.redirect(earlier.address, phrase("That was sent already. It counts once."))
}

const changedAfterSending = phrase(
	"That form was sent already, so your later changes were not. Go back to start a new one from them.")

// doneAt says that the posted form has taken effect, and where its result is. A redirect says so by itself. A page that
// is shown instead stands for that address in the browser's history.
func (v *visit) doneAt(address string) {
	v.receipt.address = address
	if v.sending.once == "" {
		return
	}
	cookie := v.newCookie(sentCookiePrefix+v.sending.once, url.PathEscape(address), time.Minute)
	cookie.HttpOnly = false
	http.SetCookie(v.writer, cookie)
}

// idempotent lets the engine tell a repeat too, which may come to another node or after a restart.
func (v *visit) idempotent() context.Context {
	if v.sending.key == "" {
		return v.ctx
	}
	return api.WithIdempotencyKey(v.ctx, v.sending.key)
}

// nextOnce is new for each form, unless it is unknown whether the last one took effect.
func (v *visit) nextOnce() string {
	if v.status == http.StatusServiceUnavailable && v.sending.once != "" {
		return v.sending.once
	}
	return rand.Text()
}
