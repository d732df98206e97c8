package topics

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"caravan/internal/testenv"
)

// picky is a broker that will not create a topic with any of some settings, or with "*" any topic. It gives the others its defaults.
func picky(t *testing.T, code *kerr.Error, refused []string, defaults map[string]string) *Cluster {
	broker, err := kfake.NewCluster(kfake.NumBrokers(1))
	testenv.Must(t, err)
	t.Cleanup(broker.Close)
	broker.ControlKey(kmsg.CreateTopics.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		topic := &request.(*kmsg.CreateTopicsRequest).Topics[0]
		if refused[0] != "*" && !slices.ContainsFunc(topic.Configs, func(c kmsg.CreateTopicsRequestTopicConfig) bool { return slices.Contains(refused, c.Name) }) {
			for name, value := range defaults {
				topic.Configs = append(topic.Configs, kmsg.CreateTopicsRequestTopicConfig{Name: name, Value: &value})
			}
			return nil, nil, false
		}
		response := request.ResponseKind().(*kmsg.CreateTopicsResponse)
		response.Topics = []kmsg.CreateTopicsResponseTopic{{Topic: topic.Topic, ErrorCode: code.Code, ErrorMessage: new("not on your plan")}}
		return response, nil, true
	})
	cluster, err := Connect(t.Context(), Config{Brokers: broker.ListenAddrs(), Prefix: "p", Partitions: 2, Replication: -1})
	testenv.Must(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}

func TestATopicGoesWithoutTheSettingsThatABrokerRefuses(t *testing.T) {
	for code, refused := range map[*kerr.Error][]string{
		kerr.PolicyViolation: {"segment.bytes"},
		kerr.InvalidConfig:   {"retention.ms"},
		kerr.InvalidRequest:  {"segment.bytes", "cleanup.policy", "max.message.bytes"},
	} {
		cluster := picky(t, code, refused, nil)
		topic := cluster.Blocks()
		if _, err := cluster.Ensure(t.Context(), topic); err != nil {
			t.Errorf("without %s: %v", refused, err)
			continue
		}
		described, err := cluster.admin.DescribeTopicConfigs(t.Context(), topic.Name)
		testenv.Must(t, err)
		kept := 0
		for _, setting := range described[0].Configs {
			if setting.Source == kmsg.ConfigSourceDynamicTopicConfig && setting.MaybeValue() == *topic.settings[setting.Key] {
				kept++
			}
		}
		if kept != len(topic.settings)-len(refused) {
			t.Errorf("without %s, the topic has %d of its settings", refused, kept)
		}
	}
}

func TestARefusalCarriesTheBrokersMessage(t *testing.T) {
	for want, cluster := range map[string]*Cluster{
		"POLICY_VIOLATION":           picky(t, kerr.PolicyViolation, []string{"*"}, nil),
		"TOPIC_AUTHORIZATION_FAILED": picky(t, kerr.TopicAuthorizationFailed, []string{"*"}, nil),
		"kafka.replication":          picky(t, kerr.InvalidReplicationFactor, []string{"*"}, nil),
		"max.message.bytes is 1000,": picky(t, kerr.PolicyViolation, []string{"max.message.bytes"}, map[string]string{"max.message.bytes": "1000"}),
	} {
		for range 2 {
			_, err := cluster.Ensure(t.Context(), cluster.Blocks())
			if text := fmt.Sprint(err); !strings.Contains(text, want) || !strings.Contains(text, "not on your plan") {
				t.Errorf("want %s and the broker's message, got %v", want, err)
			}
		}
	}
}
