package main

import (
	"net"
	"regexp"
	"testing"
)

func TestTheSitesExamplesStayOnLoopback(t *testing.T) {
	examples := regexp.MustCompile(`--listen[ =](\S+)`).FindAllStringSubmatch(uiCommand().Example, -1)
	if len(examples) == 0 {
		t.Fatal("no example has --listen")
	}
	for _, example := range examples {
		if host, _, _ := net.SplitHostPort(example[1]); !net.ParseIP(host).IsLoopback() {
			t.Errorf("%s opens plain HTTP to the network", example[0])
		}
	}
}
