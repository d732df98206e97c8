package embedded

import (
	"bytes"
	"context"
	"crypto/subtle"
	"fmt"
	"net"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"golang.org/x/time/rate"
)

const brokerLog = "topics"

// Mechanism is the SASL mechanism of the broker.
const Mechanism = "PLAIN"

func serveBroker(password string) error {
	// kfake reopens a trimmed log with offsets that start again below its groups'
	// commits, and records would be skipped. Producers republish from ClickHouse.
	if err := os.RemoveAll(brokerLog); err != nil {
		return err
	}
	login := fmt.Appendf(nil, "security.protocol=SASL_PLAINTEXT\nsasl.mechanism=%s\nsasl.username=%s\nsasl.password=%s\n", Mechanism, User, password)
	if err := os.WriteFile(kcatFile, login, 0o600); err != nil {
		return err
	}
	// The live heap is a few megabytes and every request allocates more than that, so the runtime
	// would keep collecting, handing pages back and faulting them in again. Untouched ballast costs no memory.
	ballast := make([]byte, 24<<20)
	defer runtime.KeepAlive(ballast)
	listener, err := listen()
	if err != nil {
		return err
	}
	cluster, err := kfake.NewCluster(
		kfake.NumBrokers(1),
		kfake.ListenFn(func(string, string) (net.Listener, error) { return mechanismListener{listener}, nil }),
		kfake.DataDir(brokerLog),
		kfake.WithLogger(&brokerWarnings{rate.Sometimes{Interval: complaintInterval}}),
		kfake.EnableSASL(),
		kfake.Superuser(Mechanism, User, password),
	)
	if err != nil {
		return err
	}
	intercept(cluster, kmsg.SASLAuthenticate, func(request kmsg.Request) kmsg.Response { return refuseStrangers(request, password) })
	versions, err := askVersions(context.Background(), listener.Addr().String())
	if err != nil {
		return err
	}
	intercept(cluster, kmsg.ApiVersions, offerFirstHandshake(versions))
	if err := announce(listener); err != nil {
		return err
	}
	select {}
}

// brokerWarnings logs why kfake could not write a record, of which its clients hear only UNKNOWN_SERVER_ERROR.
type brokerWarnings struct{ sometimes rate.Sometimes }

func (w *brokerWarnings) Logf(level kfake.LogLevel, format string, args ...any) {
	if level <= kfake.LogLevelWarn {
		w.sometimes.Do(func() { note(os.Stderr, fmt.Sprintf(format, args...)) })
	}
}

// intercept lets answer take each request of a kind. With no response, it is left to kfake.
func intercept(cluster *kfake.Cluster, key kmsg.Key, answer func(kmsg.Request) kmsg.Response) {
	cluster.ControlKey(key.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		// A control remembers every connection that it has seen, so each serves once.
		cluster.DropControl()
		intercept(cluster, key, answer)
		response := answer(request)
		return response, nil, response != nil
	})
}

// refuseStrangers checks a login. kfake would hang up on a wrong password, and take an empty one from an unknown user.
func refuseStrangers(request kmsg.Request, password string) kmsg.Response {
	_, login, _ := bytes.Cut(request.(*kmsg.SASLAuthenticateRequest).SASLAuthBytes, []byte{0})
	if subtle.ConstantTimeCompare(login, []byte(User+"\x00"+password)) == 1 {
		return nil
	}
	response := request.ResponseKind().(*kmsg.SASLAuthenticateResponse)
	response.ErrorCode = kerr.SaslAuthenticationFailed.Code
	response.ErrorMessage = new("the embedded broker takes the mechanism " + Mechanism + ", with the user and the password that `caravan up` names")
	return response
}

// offerFirstHandshake lists version 0 of SaslHandshake, as Kafka does. librdkafka uses version 1, but will not log in without that.
func offerFirstHandshake(versions *kmsg.ApiVersionsResponse) func(kmsg.Request) kmsg.Response {
	handshake := slices.IndexFunc(versions.ApiKeys, func(k kmsg.ApiVersionsResponseApiKey) bool { return k.ApiKey == kmsg.SASLHandshake.Int16() })
	versions.ApiKeys[handshake].MinVersion = 0
	return func(request kmsg.Request) kmsg.Response {
		if request.GetVersion() > versions.Version {
			return nil
		}
		response := *versions
		response.Version = request.GetVersion()
		return &response
	}
}

// askVersions makes the one request that needs no login.
func askVersions(ctx context.Context, address string) (*kmsg.ApiVersionsResponse, error) {
	client, err := kgo.NewClient(kgo.SeedBrokers(address), kgo.RequestTimeoutOverhead(time.Minute), kgo.DisableClientMetrics())
	if err != nil {
		return nil, err
	}
	defer client.Close()
	request := kmsg.NewPtrApiVersionsRequest()
	request.ClientSoftwareName, request.ClientSoftwareVersion = "caravan", "1"
	return request.RequestWith(ctx, client.SeedBrokers()[0])
}
