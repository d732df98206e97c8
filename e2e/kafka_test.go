package e2e

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"caravan/internal/base/digest"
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
	testenv.Heavy(s, "Java")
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
	k := s.startBrokers(1, "")[0]
	s.setenv("CARAVAN_KAFKA_BROKERS=" + k.address)
	return k
}

func (s *site) newKafka() *kafka {
	return &kafka{site: s, address: s.freeAddress(), java: []string{testenv.Program(s, "java"), "-Xmx1g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", s.kafkaJars()}}
}

// startBrokers starts a cluster. Later properties replace earlier ones, and in them $PLAIN and $CONTROLLER are a broker's listeners.
func (s *site) startBrokers(n int, properties string, formatFlags ...string) (brokers []*kafka) {
	var controllers, voters []string
	for i := range n {
		brokers, controllers = append(brokers, s.newKafka()), append(controllers, s.freeAddress())
		voters = append(voters, fmt.Sprint(i, "@", controllers[i]))
	}
	for i, k := range brokers {
		fill := strings.NewReplacer("$PLAIN", "PLAINTEXT://"+k.address, "$CONTROLLER", "CONTROLLER://"+controllers[i])
		k.config = s.write(fmt.Sprint("kafka-", i, ".properties"), fill.Replace(fmt.Sprintf(`process.roles=broker,controller
node.id=%d
listeners=$PLAIN,$CONTROLLER
advertised.listeners=$PLAIN
controller.listener.names=CONTROLLER
controller.quorum.voters=%s
log.dirs=%s
offsets.topic.replication.factor=%d
offsets.topic.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
broker.heartbeat.interval.ms=500
broker.session.timeout.ms=3000
log.segment.delete.delay.ms=1000
`, i, strings.Join(voters, ","), filepath.Join(s.dir, fmt.Sprint("kafka-", i)), n)+properties))
		k.runJava(append([]string{"kafka.tools.StorageTool", "format", "-t", "Y2FyYXZhbi10ZXN0cy0wMQ", "-c", k.config}, formatFlags...)...).succeeds()
	}
	for _, k := range brokers {
		k.broker = k.runJava("kafka.Kafka", k.config)
	}
	for _, k := range brokers {
		k.await(n)
	}
	return brokers
}

func (k *kafka) runJava(args ...string) *process {
	return k.spawn(nil, k.java[0], append(k.java[1:len(k.java):len(k.java)], args...)...)
}

func (k *kafka) boot() {
	k.broker = k.runJava("kafka.Kafka", k.config)
	k.await(1)
}

func (k *kafka) await(brokers int) {
	k.until("Kafka is up", func() bool {
		if !k.broker.running() {
			k.Fatalf("Kafka exited:\n%s%s", &k.broker.out, &k.broker.errOut)
		}
		var known kadm.BrokerDetails
		return k.admin(func(ctx context.Context, admin *kadm.Client) (err error) {
			known, err = admin.ListBrokers(ctx)
			return err
		}) == nil && len(known) >= brokers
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

// kcat writes a record for each line.
func (s *site) kcat(broker, topic, lines string) {
	s.spawn(strings.NewReader(lines), testenv.Program(s, "kcat"), "-P", "-b", broker, "-t", topic, "-X", "enable.idempotence=true", "-X", "sticky.partitioning.linger.ms=0").succeeds()
}
