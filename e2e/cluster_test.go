package e2e

import (
	"context"

	"caravan/internal/testenv/services"

	endian "encoding/binary"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"caravan/internal/testenv"
)

const kafkaPassword, modelKey = "kafka-s3cret", "model-s3cret"

// startSecureKafka returns a broker, and its listener that wants TLS and the user lab.
func (s *site) startSecureKafka(id identity) (k *kafka, address string) {
	address = s.freeAddress()
	const module = "listener.name.sasl_ssl.%s.sasl.jaas.config=org.apache.kafka.common.security.%s;\n"
	properties := fmt.Sprintf(`listeners=$PLAIN,$CONTROLLER,SASL_SSL://%s
advertised.listeners=$PLAIN,SASL_SSL://%[1]s
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
ssl.keystore.type=PEM
ssl.keystore.location=%s
sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512
`, address, s.write("broker.pem", id.key+id.certificate)) +
		fmt.Sprintf(module, "plain", `plain.PlainLoginModule required user_lab="`+kafkaPassword+`"`) +
		fmt.Sprintf(module, "scram-sha-256", "scram.ScramLoginModule required") + fmt.Sprintf(module, "scram-sha-512", "scram.ScramLoginModule required")
	user := "=[name=lab,password=" + kafkaPassword + "]"
	return s.startBrokers(1, properties, "--add-scram", "SCRAM-SHA-256"+user, "--add-scram", "SCRAM-SHA-512"+user)[0], address
}

func TestWhatTheChartWouldRun(t *testing.T) {
	s := emptySite(t)
	id := s.newIdentity()
	r := &release{site: s, manifests: s.renderChart(filepath.Join(testenv.Root(), "e2e", "testdata", "values.yaml"))}
	k, brokers := s.startSecureKafka(id)
	engine := services.NewDatabase(t) // The chart names a database of its own.
	database, password := s.behindTLS(engine.Address, id), engine.Password
	answer := make(chan struct{})
	keyed := newScripted(t, "one", func(w http.ResponseWriter, r *http.Request, entity string, _ int) {
		if r.Header.Get("Authorization") == "Bearer "+modelKey {
			held(answer)(w, r, entity, 0)
		} else {
			refuse(w, 401, "no key")
		}
	})
	sidecar := newScripted(t, "two", func(w http.ResponseWriter, _ *http.Request, _ string, _ int) { reply(w, "nowhere") })
	r.secrets = map[string]string{"kafka/user": "lab", "kafka/password": kafkaPassword + "\n", "authority/ca.crt": id.certificate, "clickhouse/password": password, "model/key": modelKey}
	r.addresses = []string{"kafka.test:9093", brokers, "clickhouse.test:9440", database, "http://model.test:8000", keyed.URL, "http://127.0.0.1:8000", sidecar.URL}
	s.write("inputs/cities/entities.csv", entities)
	s.write("inputs/cities/contexts.csv", contexts)
	for i := range 4 {
		s.write(fmt.Sprint("inputs/news/", i, ".txt"), strings.Repeat("Paris, not Rome\n", 50_000*(i+1)))
	}

	t.Log("every pod starts at once, on a database that does not exist yet")
	workers, jobs := r.apply("Deployment", ""), r.apply("Job", "")
	for _, worker := range workers {
		worker.awaitReady()
	}
	shell := workers[0].site // As with kubectl exec.

	t.Log("the groups that KEDA would watch exist while there is work, and grow when a Deployment does")
	r.startPod(r.find("Deployment", "lab-model-")[0]).awaitReady()
	for prefix, members := range map[string]int{"lab-counters": 2, "lab-model-": 3} {
		group := r.find("ScaledObject", prefix)[0].Spec.Triggers[0].Metadata["consumerGroup"]
		s.until(group+" has its members", func() bool { return len(shell.status().group(group).Members) == members })
	}

	// Before 2.6.1, librdkafka sends a SCRAM nonce that Kafka 4 refuses, so kcat uses PLAIN.
	kcat := func(args ...string) string {
		return s.spawn(nil, testenv.Program(s, "kcat"), append(args, "-b", brokers, "-X", "security.protocol=SASL_SSL", "-X", "ssl.ca.location="+s.write("ca.crt", id.certificate),
			"-X", "sasl.mechanism=PLAIN", "-X", "sasl.username=lab", "-X", "sasl.password="+kafkaPassword)...).succeeds()
	}
	s.until("the prompts are published", func() bool { return keyed.total() > 0 })
	set := shell.sql("SELECT DISTINCT prompt_set FROM probes WHERE model != 'm'")
	s.has("kcat's list", kcat("-L"), `topic "lab.blocks" with 4 partitions`, `topic "lab.prompts.`+set+`"`)
	if prompt := s.decodeAvro("prompt", []byte(kcat("-C", "-t", "lab.prompts."+set, "-c", "1", "-f", "%s"))); prompt["prompt_set"] != set || prompt["task"] != "qa" {
		t.Errorf("the record is %v", prompt)
	}

	close(answer)
	for _, job := range jobs {
		job.succeeds()
	}
	shell.expect("SELECT corpus, n_word, corpus_complete FROM entity_counts WHERE text = 'Paris'", "news | 500000 | 1")
	shell.expect("SELECT model, count(), sum(exact) FROM qa_results GROUP BY ALL ORDER BY ALL", "My Lab/Model 1.5 | 20 | 20", "m | 8 | 0")
	if list := kcat("-L"); strings.Contains(list, "lab.prompts.") {
		t.Errorf("a finished set still has its topic:\n%s", list)
	}

	output := shell.run("status") + shell.run("status", "--json") + shell.run("report") + shell.read("report.html") + shell.checkAccess(s.newIdentity())
	for _, p := range r.pods {
		if status := p.signal(syscall.SIGTERM); status != 0 {
			t.Errorf("%s exited with %d:\n%s", p.of, status, &p.errOut)
		}
		output += p.out.String() + p.errOut.String()
	}
	if strings.Contains(output, "s3cret") || strings.Contains(output, password) {
		t.Errorf("a secret is in:\n%s", output)
	}

	t.Log("with no counter left, a block waits in the topic")
	waiting := shell.start("count", "--corpus", "later", "--lang", "en", "--workers", "0", s.write("later.txt", "Amman\n"))
	s.until("the block is there", func() bool { return shell.status().group("lab.counters").Lag > 0 })
	waiting.signal(syscall.SIGINT)
	records := kcat("-C", "-t", "lab.blocks", "-e", "-f", "%R%s")
	for found := false; !found; {
		size := 4 + endian.BigEndian.Uint32([]byte(records))
		found, records = string(s.decodeAvro("block", []byte(records[4:size]))["text"].([]byte)) == "Amman\n", records[size:]
	}

	testenv.Must(t, k.admin(func(ctx context.Context, admin *kadm.Client) error {
		_, err := admin.CreateTopic(ctx, 1, 1, map[string]*string{"cleanup.policy": new("compact"), "max.message.bytes": new("1000")}, "unsafe.blocks")
		return err
	}))
	shell.setenv("CARAVAN_KAFKA_PREFIX=unsafe")
	const unsafe = "unsafe.blocks: unsafe settings: cleanup.policy is compact, and must be delete; max.message.bytes is 1000"
	shell.fails(unsafe, countEnglish(filepath.Join(s.dir, "later.txt"))...)
	shell.fails(unsafe, "worker", "count", "--listen", "127.0.0.1:0")
}

// checkAccess changes one setting at a time, and returns all that was printed.
func (s *site) checkAccess(stranger identity) (output string) {
	wrong, authority := s.write("wrong", "wrong-s3cret"), s.write("stranger.crt", stranger.certificate)
	for setting, want := range map[string][]string{
		"KAFKA_SASL=plain":                     nil,
		"KAFKA_SASL=scram-sha-256":             nil,
		"KAFKA_PASSWORD_FILE=" + wrong:         {"cannot use Kafka at", "password"},
		"KAFKA_CA_FILE=" + authority:           {"cannot use Kafka at", "certificate"},
		"CLICKHOUSE_PASSWORD_FILE=" + wrong:    {"cannot use ClickHouse at", "password"},
		"CLICKHOUSE_CA_FILE=" + authority:      {"cannot use ClickHouse at", "certificate"},
		"CLICKHOUSE_CA_FILE=" + wrong:          {"clickhouse.ca_file", "no PEM certificate"},
		"CLICKHOUSE_PASSWORD=another-s3cret":   {"keep one"},
		"KAFKA_PASSWORD_FILE=" + wrong + ".no": {"kafka.password_file"},
	} {
		changed := &site{T: s.T, dir: s.dir, env: append(slices.Clone(s.env), "CARAVAN_"+setting)}
		p, started := changed.start("status"), time.Now()
		if status := p.wait(); (status == 0) != (want == nil) {
			s.Errorf("with %s, the exit status is %d:\n%s", setting, status, &p.errOut)
		}
		s.Logf("%s: %.1f s: %s", setting, time.Since(started).Seconds(), &p.errOut)
		s.has("the error with "+setting, p.errOut.String(), want...)
		output += p.out.String() + p.errOut.String()
	}
	return output
}

func TestLosingOneOfThreeBrokersChangesNoCount(t *testing.T) {
	testenv.Long(t)
	s := newSite(t)
	shards, err := filepath.Glob(sharedShards(t, "ar"))
	testenv.Must(t, err)
	brokers := s.startBrokers(3, "min.insync.replicas=2\n")
	s.setenv("CARAVAN_KAFKA_BROKERS="+brokers[0].address+","+brokers[1].address+","+brokers[2].address, "CARAVAN_KAFKA_REPLICATION=3", "CARAVAN_COUNT_WINDOW_MB=6")
	s.loadCamel2()
	var text strings.Builder
	for _, shard := range shards {
		text.WriteString(gunzip(t, shard))
	}

	// The corpus comes through a pipe, so the count is certain to be half way.
	read, write := s.pipe()
	count := s.spawn(read, binary, "count", "--corpus", "c", "--lang", "ar", "--format", "jsonl", "-")
	_, err = write.WriteString(text.String()[:text.Len()/2])
	testenv.Must(t, err)
	s.await("SELECT count() > 5 FROM block_counts", "1")
	var coordinator int32
	testenv.Must(t, brokers[0].admin(func(ctx context.Context, admin *kadm.Client) error {
		topics, err := admin.ListTopics(ctx, "caravan.blocks")
		if n := topics["caravan.blocks"].Partitions.NumReplicas(); n != 3 {
			t.Errorf("the topic has %d replicas", n)
		}
		coordinator = admin.FindGroupCoordinators(ctx, "caravan.counters")["caravan.counters"].NodeID
		return err
	}))
	brokers[coordinator].broker.signal(syscall.SIGKILL)
	_, err = write.WriteString(text.String()[text.Len()/2:])
	if write.Close(); err != nil {
		t.Error(err)
	}
	count.succeeds()
	s.matchesReference("c", "ar", "none", 1)
}
