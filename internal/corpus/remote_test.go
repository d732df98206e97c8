package corpus

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"caravan/internal/testenv"
)

func TestPatternsOfADataset(t *testing.T) {
	var asked string
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked = strings.TrimPrefix(r.URL.RequestURI(), "/api/datasets/o/n/tree/")
		fmt.Fprint(w, `[{"path":"b/2.txt"},{"path":"b/1.txt"},{"path":"b/.0.txt"},{"path":"b/c.txt","type":"directory"},{"path":"b/c.txt/3.txt"},{"path":"README.txt"},{"path":"bb/4 #.txt"}]`)
	}))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	for arg, want := range map[string]string{
		"":                              "main?recursive=true: 1.txt 2.txt 3.txt 4%20%23.txt",
		"/b/":                           "main/b?recursive=true: 1.txt 2.txt 3.txt",
		"@v1/b/*.txt":                   "v1/b: 1.txt 2.txt",
		"@refs/convert/parquet/b/2.txt": "refs%2Fconvert%2Fparquet/b: 2.txt",
		"/b*/**/[34]*":                  "main?recursive=true: 3.txt 4%20%23.txt",
		"/c/*":                          "main/c: hf://datasets/o/n/c/* holds no corpus file",
	} {
		sources, err := Expand(t.Context(), []string{"hf://datasets/o/n" + arg}, "en", HubFromEnvironment(time.Minute))
		got := asked + ": " + strings.Join(names(sources), " ")
		if err != nil {
			got, _, _ = strings.Cut(got+err.Error(), " (")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", arg, got, want)
		}
	}
}

func TestPlaces(t *testing.T) {
	t.Setenv("HF_ENDPOINT", "https://hub.test")
	places := Places{Hub: HubFromEnvironment(time.Minute), Allowed: []string{"https://a.test", "https://b.test/open/", "hf://datasets/o"}}
	for name, want := range map[string]bool{
		"https://a.test/x.txt": true, "https://b.test/open/x.txt": true, "https://hub.test/datasets/o/n/resolve/refs%2Fpr%2F1/x.txt": true,
		"https://a.test.c.test/x.txt": false, "https://a.test@c.test/x.txt": false, "https://a.test:1/x.txt": false, "http://a.test/x.txt": false,
		"https://b.test/opener/x.txt": false, "https://b.test/open/../x.txt": false, "https://b.test/open/%2E%2e/x.txt": false,
		"https://hub.test/datasets/other/n/x.txt": false, "s3://b/x.txt": false, Stdin: false, testenv.Write(t, t.TempDir(), "x.txt", ""): false,
	} {
		if _, err := places.Find(t.Context(), name); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWET(t *testing.T) {
	documents := []string{"one\r\n\r\nWARC/1.0\n", "", "بيروت"}
	whole := testenv.WET(t, documents...)
	for _, name := range []string{"a.warc.wet.gz", "a"} {
		if text, r, err := readFile(t, name, whole, Options{}); err != nil || text != strings.Join(documents, "\n")+"\n" || r.Documents != 3 {
			t.Errorf("%s: got %q and %v", name, text, err)
		}
	}
	const head = "WARC/1.0\nWARC-Type: conversion\n"
	for content, want := range map[string]string{
		head + "Content-Length: 9\n\nshort": "record 1: the file is cut short",
		head:                                "cut short",
		head + "\ntext":                     "no valid Content-Length",
		head + "Content-Length: 2\n\nlonger\n\n" + head:           `record 2: cannot read on: expected a WARC header, found "nger\n"`,
		head + "Content-Length: 99999999999\n\n":                  "longer than the limit",
		"WARC/1.0\nWARC-Type: response\nContent-Length: 1\n\nx\n": "count the crawl's WET files",
	} {
		if _, _, err := readFile(t, "a.wet", content, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestTheHubsToken(t *testing.T) {
	var sent string
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent = r.Header.Get("Authorization")
		fmt.Fprint(w, `[{"path":"a.txt"}]`)
	}))
	defer hub.Close()
	home := t.TempDir()
	for _, file := range []string{".cache/huggingface/token", "xdg/huggingface/token", "hf/token", "own"} {
		testenv.Write(t, home, file, file+"\r\n")
	}
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HOME", home)
	// Each setting outranks those before it.
	for _, c := range [][3]string{
		{"HF_HOME", "", "Bearer .cache/huggingface/token"}, {"XDG_CACHE_HOME", home + "/xdg", "Bearer xdg/huggingface/token"},
		{"HF_HOME", "~/hf", "Bearer hf/token"}, {"HF_TOKEN_PATH", "$HOME/own", "Bearer own"},
		{"HF_HUB_DISABLE_IMPLICIT_TOKEN", "true", ""}, {"HUGGING_FACE_HUB_TOKEN", "older", "Bearer older"}, {"HF_TOKEN", "given", "Bearer given"},
	} {
		t.Setenv(c[0], c[1])
		_, err := Expand(t.Context(), []string{"hf://datasets/o/n"}, "en", HubFromEnvironment(time.Minute))
		if testenv.Must(t, err); sent != c[2] {
			t.Errorf("with %s: sent %q, want %q", c[0], sent, c[2])
		}
	}
}

// As on S3, a request must accept the charges in a header or, if it is a signed URL, in its query.
func TestABucketThatChargesItsReaders(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("x-amz-request-payer") != "requester" && r.URL.Query().Get("x-amz-request-payer") != "requester":
			http.Error(w, "<Error><Code>AccessDenied</Code></Error>", http.StatusForbidden)
		case r.URL.Query().Has("list-type"):
			fmt.Fprint(w, "<ListBucketResult><Contents><Key>a/1.txt</Key></Contents></ListBucketResult>")
		default:
			w.Header().Set("ETag", `"1"`)
			fmt.Fprint(w, "Paris")
		}
	}))
	defer server.Close()
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_ACCESS_KEY_ID", "lab")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	for _, arg := range []string{"s3://b/a", "s3://b/a/1.txt"} {
		for _, pays := range []bool{false, true} {
			hub := HubFromEnvironment(time.Minute)
			hub.RequesterPays = pays
			sources, err := Expand(t.Context(), []string{arg}, "en", hub)
			var text string
			if err == nil {
				text, _, err = readAll(t, sources[0], Options{})
			}
			if pays && (err != nil || text != "Paris\n" || sources[0].Fingerprint(t.Context()) == "") {
				t.Errorf("%s: got %q and %v", arg, text, err)
			}
			if !pays && (err == nil || !strings.Contains(err.Error(), "--requester-pays")) {
				t.Errorf("%s, without paying: %v", arg, err)
			}
		}
	}
}
