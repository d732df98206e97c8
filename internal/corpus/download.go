package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"caravan/internal/wait"
)

const (
	downloadTries = 8 // In a row, without a new byte.
	stallTimeout  = time.Minute
)

var (
	firstPause = 250 * time.Millisecond // Doubles with each try.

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
	failures int
}

func openDownload(ctx context.Context, s Source) (*download, string, error) {
	d := &download{ctx: ctx, source: s}
	if err := d.connect(nil); err != nil {
		return nil, "", err
	}
	return d, cmp.Or(s.version, fingerprint(d.first)), nil
}

func (d *download) Read(p []byte) (int, error) {
	for {
		stalled := time.AfterFunc(stallTimeout, func() { d.abort(errStalled) })
		n, err := d.body.Read(p)
		stalled.Stop()
		if n > 0 {
			d.offset, d.checksum, d.failures = d.offset+int64(n), crc32.Update(d.checksum, crc32.IEEETable, p[:n]), 0
			return n, nil
		}
		if err == nil || errors.Is(err, io.EOF) {
			return 0, err
		}
		if err := d.connect(err); err != nil {
			return 0, err
		}
	}
}

func (d *download) Close() error {
	d.abort(nil)
	return d.body.Close()
}

// connect asks until it has a body that goes on from offset. cause is why the last one ended.
func (d *download) connect(cause error) error {
	for asked := time.Duration(0); ; {
		if cause != nil {
			if d.failures++; d.failures == downloadTries {
				return fmt.Errorf("the download failed %d times in a row: %s", downloadTries, cause.Error())
			}
			if err := wait.Sleep(d.ctx, max(asked, firstPause<<(d.failures-1))); err != nil {
				return err
			}
		}
		var again bool
		if again, asked, cause = d.request(); !again {
			return cause
		}
	}
}

func (d *download) request() (again bool, asked time.Duration, err error) {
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
	response, err := send(ctx, http.MethodGet, d.source, header)
	stalled.Stop()
	if err != nil {
		return true, 0, err
	}
	if again, err = d.accept(response); err != nil {
		response.Body.Close()
		return again, wait.RetryAfter(response.Header), err
	}
	d.body = response.Body
	return false, 0, nil
}

func (d *download) accept(response *http.Response) (again bool, err error) {
	switch status := response.StatusCode; {
	case status == http.StatusOK && d.offset == 0:
		d.first = response.Header
		return false, nil
	case status == http.StatusOK:
		skipped := crc32.NewIEEE()
		if _, err := io.CopyN(skipped, response.Body, d.offset); err != nil {
			return true, err
		}
		if skipped.Sum32() != d.checksum {
			return false, errChanged
		}
		return false, nil
	case status == http.StatusPartialContent:
		if !strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", d.offset)) {
			return false, fmt.Errorf("asked for the bytes from %d, the server sent %q", d.offset, response.Header.Get("Content-Range"))
		}
		if etag := response.Header.Get("ETag"); etag != "" && etag != d.first.Get("ETag") {
			return false, errChanged
		}
		// A server may send less than the rest, which must not pass for the end of the file.
		var from, to, total int64
		if n, _ := fmt.Sscanf(response.Header.Get("Content-Range"), "bytes %d-%d/%d", &from, &to, &total); n == 3 && to+1 < total {
			response.Body = shortBody{response.Body}
		}
		return false, nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return false, fmt.Errorf("the server answered %s (a gated corpus on Hugging Face needs HF_TOKEN)", response.Status)
	default:
		return status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout,
			fmt.Errorf("the server answered %s", response.Status)
	}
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

func send(ctx context.Context, method string, s Source, header http.Header) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.url, nil)
	if err != nil {
		return nil, err
	}
	request.Header = header
	header.Set("User-Agent", "caravan")
	header.Set("Accept-Encoding", "identity") // Ranges and the content hash are of the bytes as stored.
	if s.token != "" {
		header.Set("Authorization", "Bearer "+s.token)
	}
	response, err := http.DefaultClient.Do(request)
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return nil, urlErr.Err // Without the URL, which may hold a secret.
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

// head returns the header of a URL and its length, or an empty header and 0 if it does not answer.
func head(ctx context.Context, s Source) (http.Header, int64) {
	ctx, cancel := context.WithTimeout(ctx, stallTimeout)
	defer cancel()
	response, err := send(ctx, http.MethodHead, s, http.Header{})
	if err != nil {
		return http.Header{}, 0
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return http.Header{}, 0
	}
	return response.Header, max(0, response.ContentLength)
}
