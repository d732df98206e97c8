package e2e

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/internal/digest"
	"caravan/internal/testenv"
)

// kafka is one real Apache Kafka broker in KRaft mode, on loopback.
type kafka struct {
	*site
	address string
	java    []string
	config  string
	broker  *process
}

// kafkaJars fetches Kafka into the cache folder the first time, and returns its class path.
func (s *site) kafkaJars() string {
	const pom = "testdata/kafka/pom.xml"
	declared, err := os.ReadFile(pom)
	testenv.Must(s, err)
	dir := filepath.Join(testenv.Cache(s), "kafka-"+digest.Short(string(declared)))
	if _, err := os.Stat(dir); err != nil {
		fetch := exec.Command(testenv.Program(s, "mvn"), "-q", "-B", "-f", testenv.Write(s, s.TempDir(), "pom.xml", string(declared)),
			"org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies", "-DoutputDirectory="+dir+".part")
		if output, err := fetch.CombinedOutput(); err != nil {
			s.Fatalf("fetching Kafka: %v\n%s", err, output)
		}
		testenv.Must(s, os.Rename(dir+".part", dir))
	}
	return filepath.Join(dir, "*")
}

func (s *site) freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Must(s, err)
	defer listener.Close()
	return listener.Addr().String()
}

// startKafka starts a broker, and points the site's commands at it.
func (s *site) startKafka() *kafka {
	k := &kafka{site: s, address: s.freeAddress()}
	k.java = []string{testenv.Program(s, "java"), "-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", s.kafkaJars()}
	k.config = s.write("kafka.properties", fmt.Sprintf(`process.roles=broker,controller
node.id=1
listeners=PLAINTEXT://%[1]s,CONTROLLER://%[2]s
advertised.listeners=PLAINTEXT://%[1]s
controller.listener.names=CONTROLLER
controller.quorum.voters=1@%[2]s
log.dirs=%[3]s
offsets.topic.replication.factor=1
offsets.topic.num.partitions=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=3000
log.segment.delete.delay.ms=1000
`, k.address, s.freeAddress(), filepath.Join(s.dir, "kafka")))
	k.runJava("kafka.tools.StorageTool", "format", "-t", "Y2FyYXZhbi10ZXN0cy0wMQ", "-c", k.config).succeeds()
	k.boot()
	s.setenv("CARAVAN_KAFKA_BROKERS=" + k.address)
	return k
}

func (k *kafka) runJava(args ...string) *process {
	return k.spawn(nil, k.java[0], append(k.java[1:len(k.java):len(k.java)], args...)...)
}

func (k *kafka) boot() {
	k.broker = k.runJava("kafka.Kafka", k.config)
	k.until("Kafka is up", func() bool {
		if !k.broker.running() {
			k.Fatalf("Kafka exited:\n%s%s", &k.broker.out, &k.broker.errOut)
		}
		return k.admin(func(ctx context.Context, admin *kadm.Client) error {
			_, err := admin.ListTopics(ctx)
			return err
		}) == nil
	})
}

func (k *kafka) crashAndRestart() {
	k.broker.signal(syscall.SIGKILL)
	k.boot()
}

// admin uses a new client each time, since topics come and go under the same name.
func (k *kafka) admin(use func(context.Context, *kadm.Client) error) error {
	client, err := kgo.NewClient(kgo.SeedBrokers(k.address))
	testenv.Must(k, err)
	defer client.Close()
	ctx, cancel := context.WithTimeout(k.Context(), 5*time.Second)
	defer cancel()
	return use(ctx, kadm.NewClient(client))
}
