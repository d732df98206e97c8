package corpus

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"caravan/internal/base/web"
)

// Hub is where the public corpora come from.
type Hub struct {
	Endpoint string
	Token    string // Sent to Endpoint only.

	web *web.Client // For every URL, the Hub's or not.
}

// HubFromEnvironment honours the variables of Hugging Face's own tools. patience is how long a server may be away.
func HubFromEnvironment(patience time.Duration) Hub {
	return Hub{
		Endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"), Token: os.Getenv("HF_TOKEN"),
		web: web.New(web.Config{Service: "the server", Patience: patience, FirstPause: firstPause}),
	}
}

func (h Hub) source(address string) (Source, error) {
	s := Source{url: address, web: h.web}
	if strings.HasPrefix(address, h.Endpoint+"/") {
		s.token = h.Token
	}
	err := s.nameURL()
	return s, err
}

const mc4Revision = "1ddc917116b730e1859edef32896ec5c16be51d0"

// mc4Shards is the training shards of the languages in the paper.
var mc4Shards = map[string]int{"ar": 1024, "en": 11264, "fa": 1024, "ur": 128, "tg": 64, "ps": 16, "ku": 16}

// mc4Bytes is the published size of the largest.
var mc4Bytes = map[string]int64{"ar": 275e9, "en": 11e12, "fa": 267e9}

func (h Hub) mc4(lang string) ([]Source, error) {
	total, ok := mc4Shards[lang]
	if !ok {
		return nil, fmt.Errorf("mc4:%s is not one of %s; give another language's shards as URLs or files",
			lang, strings.Join(slices.Sorted(maps.Keys(mc4Shards)), ", "))
	}
	sources := make([]Source, total)
	for i := range sources {
		source, err := h.source(fmt.Sprintf("%s/datasets/allenai/c4/resolve/%s/multilingual/c4-%s.tfrecord-%05d-of-%05d.json.gz",
			h.Endpoint, mc4Revision, lang, i, total))
		if err != nil {
			return nil, err
		}
		source.version, source.TextSize = mc4Revision, mc4Bytes[lang]/int64(total)
		sources[i] = source
	}
	return sources, nil
}

const fineweb2 = "datasets/HuggingFaceFW/fineweb-2"

var nextPage = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)

func (h Hub) fineweb2(ctx context.Context, subset string) ([]Source, error) {
	var sources []Source
	for page := fmt.Sprintf("%s/api/%s/tree/main/data/%s/train", h.Endpoint, fineweb2, url.PathEscape(subset)); page != ""; {
		var files []listedFile
		var err error
		if files, page, err = h.list(ctx, page); err != nil {
			return nil, fmt.Errorf("listing fineweb2:%s: %w", subset, err)
		}
		for _, file := range files {
			if formatOf(file.Path) != Parquet {
				continue
			}
			source, err := h.source(fmt.Sprintf("%s/%s/resolve/main/%s", h.Endpoint, fineweb2, file.Path))
			if err != nil {
				return nil, err
			}
			source.Size, source.version = file.Size, file.OID
			sources = append(sources, source)
		}
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("fineweb2:%s has no Parquet files", subset)
	}
	slices.SortFunc(sources, func(a, b Source) int { return cmp.Compare(a.Name, b.Name) })
	return sources, nil
}

type listedFile struct {
	Path string
	OID  string
	Size int64
}

func (h Hub) list(ctx context.Context, page string) (files []listedFile, next string, err error) {
	source, err := h.source(page)
	if err != nil {
		return nil, "", err
	}
	body, _, err := openDownload(ctx, source)
	if err != nil {
		return nil, "", err
	}
	defer body.Close()
	if link := nextPage.FindStringSubmatch(body.first.Get("Link")); link != nil {
		next = link[1]
	}
	err = json.NewDecoder(body).Decode(&files)
	return files, next, err
}
