package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"caravan/internal/testenv/services"
)

func TestKEDAFindsTheBrokersAndOnlyItsOwnLag(t *testing.T) {
	s := emptySite(t)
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

func TestNamesFitKEDA(t *testing.T) {
	s := emptySite(t)
	const long = "Meta-Llama-3.1-70B-Instruct-quantized-for-arabic-w4a16"
	manifests := s.renderChart(s.write("values.yaml", fmt.Sprintf(`
modelDefaults: {autoscaling: {enabled: true}}
models: [{name: %[1]s-a, url: "http://m/v1"}, {name: %[1]s-b, url: "http://m/v1"}]
`, long)))
	r := &release{site: s, manifests: manifests}
	scaled := r.find("ScaledObject", "")
	if len(scaled) != 2 || scaled[0].Metadata.Name == scaled[1].Metadata.Name {
		t.Fatalf("the ScaledObjects are %v", scaled)
	}
	for _, m := range scaled {
		if hpa := "keda-hpa-" + m.Metadata.Name; len(hpa) > 63 {
			t.Errorf("KEDA would name its autoscaler %s, which is too long for a label", hpa)
		}
		if target := m.Spec.Target.Name; r.find("Deployment", target)[0].Metadata.Name != target {
			t.Errorf("%s scales %q, which is no Deployment", m.Metadata.Name, target)
		}
	}
}

func TestComposeGivesVLLMItsGPUsAndArguments(t *testing.T) {
	s := emptySite(t)
	const always = `"my model" "--port=8000" "--max-model-len=auto" `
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

func TestTheChartFollowsATopic(t *testing.T) {
	s := emptySite(t)
	database := services.Database(t)
	k := s.startKafka()
	s.write("inputs/cities/entities.csv", entities)
	s.write("inputs/cities/contexts.csv", contexts)
	s.write("inputs/news/1.txt", "Paris\n")
	r := &release{site: s, secrets: map[string]string{"clickhouse/password": database.Password, "ui/token": "a-token-of-our-own"},
		addresses: []string{"kafka:9092", k.address, "clickhouse:9000", database.Address, ":7474", "127.0.0.1:0"}}
	r.manifests = s.renderChart(s.write("values.yaml", `
clickhouse: {database: `+database.Database+`, user: caravan, passwordSecret: {name: clickhouse, key: password}}
benchmark: {path: /inputs/cities}
volumes: [{name: inputs, emptyDir: {}}]
volumeMounts: [{name: inputs, mountPath: /inputs}]
counters: {replicas: 1, allow: [/inputs]}
ui: {enabled: true, tokenSecret: {name: ui, key: token}}
corpora:
  - {name: feed, lang: en, sources: ["kafka:caravan.documents"], format: text, follow: true}
  - {name: news, lang: en, sources: [/inputs/news], direct: true}
`))
	shell := r.apply("Deployment", "lab-counters")[0].site
	r.apply("Job", "")[0].succeeds()
	follower := r.apply("Deployment", "lab-follow-feed")[0]
	s.until("the topic is there", func() bool { return shell.sql("SELECT count() FROM corpora") == "2" || !follower.running() })
	s.kcat(k.address, "caravan.documents", "Paris, Paris")
	s.until("both are counted", func() bool { return shell.sql("SELECT sum(n_word) FROM spelling_counts") == "3" || !follower.running() })
	u := r.apply("Deployment", r.find("Service", "lab-ui")[0].Metadata.Name)[0].asUI()
	s.has("the logged link", u.token, "YOUR_TOKEN")
	u.token = r.secrets["ui/token"]
	s.has("the site", u.page("/progress"), "feed", "news")
	if status := follower.signal(syscall.SIGTERM); status != 0 || follower.Liveness.Get.Path != "" {
		t.Errorf("the follower exited with %d, and has the check %q:\n%s", status, follower.Liveness.Get.Path, &follower.errOut)
	}
}
