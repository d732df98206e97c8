package topics

import (
	"sync/atomic"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"caravan/internal/testenv"
)

func TestANewClusterIsGivenTimeToChooseACoordinator(t *testing.T) {
	broker, err := kfake.NewCluster(kfake.NumBrokers(1))
	testenv.Must(t, err)
	defer broker.Close()
	var asked atomic.Int32
	broker.ControlKey(kmsg.FindCoordinator.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		broker.KeepControl()
		response := request.ResponseKind().(*kmsg.FindCoordinatorResponse)
		response.Coordinators = []kmsg.FindCoordinatorResponseCoordinator{{Key: "group", ErrorCode: kerr.CoordinatorNotAvailable.Code}}
		return response, nil, asked.Add(1) <= 2
	})
	cluster, err := Connect(t.Context(), Config{Brokers: broker.ListenAddrs()})
	testenv.Must(t, err)
	defer cluster.Close()
	if members, err := cluster.Members(t.Context(), "group"); err != nil || len(members) > 0 || asked.Load() < 3 {
		t.Errorf("after %d requests: %v, %v", asked.Load(), members, err)
	}
}
