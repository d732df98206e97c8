package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"caravan/internal/testenv"
	"caravan/internal/testenv/services"
)

type service struct {
	Image, User string
	Build       any
	Command     []string
	Environment map[string]string
	Healthcheck struct{ Test []string }
	Deploy      struct {
		Resources struct {
			Reservations struct{ Devices []struct{ Count any } }
		}
	}
	Ports []struct {
		HostIP string `json:"host_ip"`
	}
}

func (s *site) renderCompose() map[string]service {
	var config struct{ Services map[string]service }
	rendered := s.spawn(nil, testenv.Program(s, "docker-compose"), "--file", filepath.Join(testenv.Root(), "compose.yaml"), "--profile", "*", "config", "--format", "json").succeeds()
	testenv.Must(s, json.Unmarshal([]byte(rendered), &config))
	for name, c := range config.Services {
		_, tag, _ := strings.Cut(c.Image, ":")
		if c.User == "" || c.User == "root" || (c.Build == nil && !strings.Contains(tag, ".")) {
			s.Errorf("%s runs %s as %q", name, c.Image, c.User)
		}
		for _, port := range c.Ports {
			if port.HostIP != "127.0.0.1" {
				s.Errorf("%s publishes a port on %q", name, port.HostIP)
			}
		}
	}
	return config.Services
}

func TestWhatComposeWouldRun(t *testing.T) {
	s := emptySite(t)
	database := services.Database(t)
	s.setenv("CLICKHOUSE_PASSWORD="+database.Password, "MODEL=m", "SAMPLE=", "TASKS=", "CORPUS=feed", "CORPUS_LANG=en", "TOPIC=", "ALLOW="+s.dir)
	containers, k, vllm := s.renderCompose(), s.newKafka(), newScripted(t, "one", echo)
	host, controller := s.freeAddress(), s.freeAddress()
	places := []string{
		"kafka:19092", k.address, "//:19092", "//" + k.address, "//:9092", "//" + host, "127.0.0.1:9092", host, "kafka:9093", controller, "//:9093", "//" + controller,
		"/var/lib/kafka/data", filepath.Join(s.dir, "kafka"), "clickhouse:9000", database.Address, "http://vllm:8000", vllm.URL, ":7474", "127.0.0.1:0",
	}
	// inside returns a service's container, its command and its health check.
	inside := func(name string) (c *site, command []string, check string) {
		listen := s.freeAddress()
		here := strings.NewReplacer(append([]string{"127.0.0.1:9090", listen, ":9090", listen}, places...)...).Replace
		c = &site{T: t, dir: s.dir, env: []string{"HOME=" + t.TempDir(), "CARAVAN_CLICKHOUSE_DATABASE=" + database.Database}}
		for key, value := range containers[name].Environment {
			c.setenv(key + "=" + here(value))
		}
		for _, word := range containers[name].Command {
			command = append(command, here(word))
		}
		for _, word := range containers[name].Healthcheck.Test {
			check = here(word)
		}
		return c, command, check
	}

	// Kafka's image turns its environment into properties, and formats its storage, with this class.
	k.site, _, _ = inside("kafka")
	defaults := filepath.Dir(s.write("defaults/server.properties", ""))
	s.write("defaults/log4j2.yaml", "")
	s.write("defaults/tools-log4j2.yaml", "")
	k.config = s.write("final/server.properties", "")
	k.runJava("kafka.docker.KafkaDockerWrapper", "setup", "--default-configs-dir", defaults, "--mounted-configs-dir", t.TempDir(), "--final-configs-dir", filepath.Dir(k.config)).succeeds()
	k.boot()

	for _, name := range []string{"counter", "counter", "sampler", "vllm-worker", "vllm-worker"} {
		c, command, check := inside(name)
		worker := c.start(command...)
		s.until(name+" is healthy", func() bool { return get(check) == "ok\n" || !worker.running() })
		if !worker.running() {
			t.Fatalf("%s exited:\n%s", name, &worker.errOut)
		}
	}
	tools, _, _ := inside("caravan")
	s.write("cities/entities.csv", entities)
	s.write("cities/contexts.csv", contexts)
	tools.run("load", "cities")
	tools.run(countEnglish(s.write("news.txt", "Paris, then Paris"))...)
	tools.expect(paris, "2")
	tools.run(countEnglish("--direct", s.write("more.txt", "Paris"))...)
	tools.expect(paris, "3")
	follower, command, _ := inside("follower")
	follower.start(command...)
	s.until("the topic is there", func() bool { return tools.sql("SELECT count() FROM corpora WHERE corpus = 'feed'") == "1" })
	s.kcat(host, "caravan.documents", `{"text": "Rome"}`)
	s.until("the record is counted", func() bool { return tools.sql("SELECT sum(n_word) FROM spelling_counts WHERE corpus = 'feed'") == "1" })
	probe, command, _ := inside("vllm-probe")
	probe.says("20 of 20", command...)
	tools.expect("SELECT model, count(), sum(exact) FROM qa_results GROUP BY model", "m | 20 | 20")
	browsing, serve, _ := inside("ui")
	s.has("the site", browsing.start(serve...).asUI().page("/progress"), "20 of 20", "caravan.counters")
	if got := fmt.Sprint(len(tools.status().group("caravan.counters").Members), containers["model"].Command, containers["model-probe"].Command); got != fmt.Sprint(2, []string{"worker", "model", "m"}, command) {
		t.Errorf("the counters, and the commands of the model profile, are %s", got)
	}
}
