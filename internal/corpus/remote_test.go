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

func TestRecords(t *testing.T) {
	for _, c := range [][3]string{
		{"", "\uFEFF{\"id\": [1],\n\"text\": \"a\\nb\"}\n", "a\nb\n"}, {"", `{"text": null}`, "\n"}, {"", " \n", ""}, {Text, "a\nb", "a\nb\n"},
		{"", `{"text": "a"} {"text": "b"}`, "the end of the line"}, {"", `{"text": "a`, "a closing quote"}, {"", `{"body": "a"}`, "no field is named"},
		{Text, "a\x00", "a NUL byte"}, {Text, strings.Repeat("\xe3", 40), "not UTF-8"},
	} {
		r, err := NewRecords(Options{Format: c[0], TextField: "text"})
		testenv.Must(t, err)
		got, err := r.Append([]byte("|"), []byte(c[1]))
		if (err == nil && string(got) != "|"+c[2]) || (err != nil && (string(got) != "|" || r.BadLines != 1 || !strings.Contains(err.Error(), c[2]))) {
			t.Errorf("%q: got %q and %v", c[1], got, err)
		}
	}
}
