package corpus

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"caravan/internal/base/web"
)

// Hub is where corpora on other machines come from.
type Hub struct {
	Endpoint string
	Token    string // Sent to Endpoint only.

	RequesterPays  bool   // Buckets are told that the user accepts their charges.
	SchemaRegistry string // The URL of the one that topics' Avro records need.

	web     *web.Client // For every URL, the Hub's or not.
	buckets *buckets
}

// HubFromEnvironment honours the variables of Hugging Face's own tools. patience is how long a server may be away.
func HubFromEnvironment(patience time.Duration) Hub {
	return Hub{
		Endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"), Token: hubToken(),
		web: web.New(web.Config{Service: "the server", Patience: patience, FirstPause: firstPause}), buckets: &buckets{},
	}
}

// hubToken looks where Hugging Face's own tools do: in the environment, and then in the file that `hf auth login` writes.
func hubToken() string {
	if token := strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"))); token != "" {
		return token
	}
	if slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN"))) {
		return ""
	}
	folder := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), "~/.cache"), "huggingface"))
	file := cmp.Or(os.Getenv("HF_TOKEN_PATH"), filepath.Join(folder, "token"))
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		file = filepath.Join(os.Getenv("HOME"), rest)
	}
	saved, _ := os.ReadFile(os.ExpandEnv(file)) // Most users have none. If one is needed, the refusal says so.
	return strings.TrimSpace(string(saved))
}

func (h Hub) source(address string) (Source, error) {
	s := Source{url: address, web: h.web}
	if strings.HasPrefix(address, h.Endpoint+"/") {
		s.token = h.Token
	}
	err := s.nameURL()
	return s, err
}

// dataset is an argument such as hf://datasets/allenai/c4@main/multilingual/*.json.gz.
var dataset = regexp.MustCompile(`^hf://(datasets/[\w.-]+/[\w.-]+)(?:@(refs/(?:convert|pr)/\w+|[^/]+))?(?:/(.*))?$`)

var nextPage = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)

func (h Hub) dataset(ctx context.Context, arg string) (sources []Source, err error) {
	parts := dataset.FindStringSubmatch(arg)
	if parts == nil {
		return nil, errors.New("is not of the form hf://datasets/OWNER/NAME[@REVISION]/GLOB")
	}
	repository, revision, pattern := parts[1], strings.ReplaceAll(cmp.Or(parts[2], "main"), "/", "%2F"), parts[3]
	folder, query := strings.TrimSuffix(pattern, "/"), "?recursive=true"
	if start := fixedStart(pattern); start != pattern || formatOf(pattern) != "" {
		folder = start[:max(0, strings.LastIndexByte(start, '/'))]
		if rest := pattern[len(start):]; !strings.Contains(rest, "/") && !strings.Contains(rest, "**") {
			query = ""
		}
	}
	var listed []listedFile
	for page := strings.TrimSuffix(fmt.Sprintf("%s/api/%s/tree/%s/%s", h.Endpoint, repository, revision, escapePath(folder)), "/") + query; page != ""; {
		var files []listedFile
		if files, page, err = h.list(ctx, page); err != nil {
			return nil, fmt.Errorf("cannot be listed; check its name, revision and folder: %w", err)
		}
		listed = append(listed, files...)
	}
	files, err := choose(pattern, listed)
	for _, file := range files {
		source, err := h.source(fmt.Sprintf("%s/%s/resolve/%s/%s", h.Endpoint, repository, revision, escapePath(file.Path)))
		if err != nil {
			return nil, err
		}
		source.Size, source.version = file.Size, file.Version
		sources = append(sources, source)
	}
	return sources, err
}

func escapePath(path string) string { return (&url.URL{Path: path}).EscapedPath() }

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
