package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestKEDAFindsTheBrokersAndOnlyItsOwnLag(t *testing.T) {
	s := newSite(t)
	r := &release{site: s, manifests: s.renderChart(s.write("values.yaml", `
kafka: {brokers: ["kafka:9092", "kafka.other:9092", "10.0.0.7:9092", "[fd00::7]:9092"]}
counters: {autoscaling: {enabled: true}}
models: [{name: m, url: "http://m/v1", autoscaling: {enabled: true}}]
`))}
	for prefix, want := range map[string]string{"lab-counters": "earliest", "lab-m-": "latest true"} {
		trigger := r.find("ScaledObject", prefix)[0].Spec.Triggers[0].Metadata
		if got := trigger["bootstrapServers"]; got != "kafka.research.svc:9092,kafka.other:9092,10.0.0.7:9092,[fd00::7]:9092" {
			t.Errorf("KEDA looks for %s", got)
		}
		if got := strings.TrimSpace(trigger["offsetResetPolicy"] + " " + trigger["scaleToZeroOnInvalidOffset"]); got != want {
			t.Errorf("%s takes a partition with no offset as %q", prefix, got)
		}
	}
}

func TestComposeGivesVLLMItsGPUsAndArguments(t *testing.T) {
	s := newSite(t)
	const always = `"my model" "--port=8000" "--max-model-len=4096" `
	for want, env := range map[string][]string{
		`1 [` + always + `"--tensor-parallel-size=1"]`:                                   {"GPUS=", "VLLM_ARGS="},
		`4 [` + always + `"--tensor-parallel-size=4" "--dtype=half" "--x" "{\"a\": 1}"]`: {"GPUS=4", `VLLM_ARGS=--dtype=half --x '{"a": 1}'`},
	} {
		s.setenv(append(env, "CLICKHOUSE_PASSWORD=p", "MODEL=my model")...)
		vllm := s.renderCompose()["vllm"]
		if got := fmt.Sprintf("%v %q", vllm.Deploy.Resources.Reservations.Devices[0].Count, vllm.Command); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
