package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"caravan/internal/base/web"
)

const stallTimeout = time.Minute

var (
	firstPause = 250 * time.Millisecond

	errorCode = regexp.MustCompile(`<Code>([A-Za-z]{1,40})</Code>`) // In S3's form.

	errChanged = errors.New("it changed on the server during the download")
	errStalled = errors.New("the server sent nothing for a minute")
)

// download is the body of a URL, taken up again where it broke off.
type download struct {
	ctx    context.Context
	source Source
	first  http.Header // Of the first response.

	body     io.ReadCloser
	abort    context.CancelCauseFunc
	offset   int64
	checksum uint32 // Of the bytes before offset, for a server that can only start again.
}

func openDownload(ctx context.Context, s Source) (*download, string, error) {
	d := &download{ctx: ctx, source: s}
	if err := s.retry(ctx, d.request); err != nil {
		return nil, "", err
	}
	return d, cmp.Or(s.version, fingerprint(d.first)), nil
}

// Read has its tries anew after each new byte.
func (d *download) Read(p []byte) (int, error) {
	n, ended, err := d.read(p)
	if err != nil {
		err = d.source.retry(d.ctx, func() error {
			err := d.request()
			if err == nil {
				n, ended, err = d.read(p)
			}
			return err
		})
	}
	if ended {
		return 0, io.EOF
	}
	return n, err
}

func (d *download) read(p []byte) (n int, ended bool, err error) {
	stalled := time.AfterFunc(stallTimeout, func() { d.abort(errStalled) })
	n, err = d.body.Read(p)
	stalled.Stop()
	switch {
	case n > 0:
		d.offset, d.checksum = d.offset+int64(n), crc32.Update(d.checksum, crc32.IEEETable, p[:n])
		return n, false, nil
	case errors.Is(err, io.EOF):
		return 0, true, nil
	}
	return 0, false, err
}

func (d *download) Close() error {
	d.abort(nil)
	return d.body.Close()
}

// request asks for a body that goes on from offset.
func (d *download) request() error {
	if d.abort != nil {
		d.abort(nil)
	}
	ctx, abort := context.WithCancelCause(d.ctx)
	d.abort = abort
	header := http.Header{}
	// Without a validator, a range of a file that has changed would be spliced on unseen.
	if version := validator(d.first); d.offset > 0 && version != "" {
		header.Set("Range", fmt.Sprintf("bytes=%d-", d.offset))
		header.Set("If-Range", version)
	}
	stalled := time.AfterFunc(stallTimeout, func() { abort(errStalled) })
	defer stalled.Stop()
	response, err := d.source.send(ctx, http.MethodGet, header)
	if err != nil {
		return err
	}
	if err := d.accept(response, stalled); err != nil {
		response.Body.Close()
		return err
	}
	d.body = response.Body
	return nil
}

func (d *download) accept(response *http.Response, stalled *time.Timer) error {
	switch {
	case response.StatusCode == http.StatusPartialContent:
		return web.Final(d.acceptRange(response))
	case d.offset == 0:
		d.first = response.Header
		return nil
	}
	skipped := crc32.NewIEEE()
	for left := d.offset; left > 0; stalled.Reset(stallTimeout) {
		n, err := io.CopyN(skipped, response.Body, min(left, 64<<10))
		if err != nil {
			return err
		}
		left -= n
	}
	if skipped.Sum32() != d.checksum {
		return web.Final(errChanged)
	}
	return nil
}

func (d *download) acceptRange(response *http.Response) error {
	if !strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", d.offset)) {
		return fmt.Errorf("asked for the bytes from %d, the server sent %q", d.offset, response.Header.Get("Content-Range"))
	}
	if etag := response.Header.Get("ETag"); etag != "" && etag != d.first.Get("ETag") {
		return errChanged
	}
	// A server may send less than the rest, which must not pass for the end of the file.
	var from, to, total int64
	if n, _ := fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &from, &to, &total); n == 3 && to+1 < total {
		response.Body = shortBody{response.Body}
	}
	return nil
}

// shortBody is a range that ends before the file does.
type shortBody struct{ io.ReadCloser }

func (b shortBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// retry returns an error that wraps no other, since a reader would take a wrapped EOF for the file's own.
func (s Source) retry(ctx context.Context, try func() error) error {
	err := s.web.Retry(ctx, []string{web.Origin(s.url)}, func(string) error { return try() })
	switch status := web.Status(err); {
	case err == nil, ctx.Err() != nil:
		return err
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		advice := "a gated corpus on Hugging Face needs `hf auth login` or HF_TOKEN, and a signed URL a signature that has not expired"
		if s.bucket != nil {
			advice = s.bucket.advice
		}
		return fmt.Errorf("%s (%s)", err.Error(), advice)
	}
	return errors.New(err.Error())
}

func (s Source) send(ctx context.Context, method string, header http.Header) (_ *http.Response, err error) {
	if s.bucket != nil {
		if s.url, err = s.bucket.sign(ctx, method, s.Name); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, s.url, nil)
	if err != nil {
		return nil, web.Final(err)
	}
	request.Header = header
	header.Set("User-Agent", "caravan")
	header.Set("Accept-Encoding", "identity") // Ranges and the content hash are of the bytes as stored.
	if s.token != "" {
		header.Set("Authorization", "Bearer "+s.token)
	}
	response, err := s.web.Send(request)
	// A store's page of refusal quotes the request, its credentials included, and differs each time.
	if status, ok := errors.AsType[*web.StatusError](err); ok {
		code := errorCode.FindStringSubmatch(status.Message)
		if status.Message = http.StatusText(status.Code); code != nil {
			status.Message += ", " + code[1]
		}
	}
	return response, err
}

// validator returns what the server offers to tell versions apart. A date can
// do so only once its second is over.
func validator(header http.Header) string {
	if etag := header.Get("ETag"); etag != "" && !strings.HasPrefix(etag, "W/") {
		return etag
	}
	if modified := header.Get("Last-Modified"); modified != header.Get("Date") {
		return modified
	}
	return ""
}

func fingerprint(header http.Header) string {
	if version := validator(header); version != "" {
		return header.Get("Content-Length") + " " + version
	}
	return ""
}

// head returns the header of a URL and its length, or an empty header and 0 if it does not say.
func head(ctx context.Context, s Source) (header http.Header, size int64) {
	_ = s.retry(ctx, func() error { // The download that follows meets any error again.
		ctx, cancel := context.WithTimeout(ctx, stallTimeout)
		defer cancel()
		response, err := s.send(ctx, http.MethodHead, http.Header{})
		switch status := web.Status(err); {
		case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
			return err // Or a busy server would have to send again a file that has not changed.
		case err != nil:
			return web.Final(err)
		}
		header, size = response.Header, max(0, response.ContentLength)
		return response.Body.Close()
	})
	return header, size
}
