package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"caravan/internal/testenv"
	"caravan/topics"
)

const s3Secret = "minio-s3cret"

// startMinIO points the site's commands at a real one, which has the bucket "corpora", and returns how to fill that.
func (s *site) startMinIO() (put func(key, content string) error) {
	address := s.freeAddress()
	server := &site{T: s.T, dir: s.dir, env: []string{"HOME=" + s.dir, "MINIO_ROOT_USER=lab", "MINIO_ROOT_PASSWORD=" + s3Secret, "MINIO_REGION=eu-west-3", "MINIO_BROWSER=off", "MINIO_UPDATE=off"}}
	server.spawn(nil, testenv.Program(s, "minio"), "server", "--quiet", "--address", address, "buckets")
	s.setenv("AWS_ENDPOINT_URL=http://"+address, "AWS_ACCESS_KEY_ID=lab", "AWS_SECRET_ACCESS_KEY="+s3Secret, "AWS_EC2_METADATA_DISABLED=true")
	client := s3.New(s3.Options{BaseEndpoint: new("http://" + address), UsePathStyle: true, Region: "eu-west-3", Credentials: credentials.NewStaticCredentialsProvider("lab", s3Secret, "")})
	s.until("MinIO is up", func() bool {
		_, err := client.CreateBucket(s.Context(), &s3.CreateBucketInput{Bucket: new("corpora")})
		return err == nil
	})
	return func(key, content string) error {
		_, err := client.PutObject(s.Context(), &s3.PutObjectInput{Bucket: new("corpora"), Key: &key, Body: strings.NewReader(content)})
		return err
	}
}

func TestEverySourceAndFormatGivesTheReferenceCounts(t *testing.T) {
	s := newSite(t)
	cluster, put := s.cluster(), s.startMinIO()
	s.loadCamel2()
	shards, err := filepath.Glob(testenv.Shared(t, "corpus", "c4-fa.*"))
	testenv.Must(t, err)
	var documents []string
	for _, shard := range shards {
		for line := range strings.Lines(gunzip(t, shard)) {
			var record struct{ Text string }
			testenv.Must(t, json.Unmarshal([]byte(line), &record))
			documents = append(documents, record.Text)
		}
	}
	sixth := func(i int) []string { return documents[i*len(documents)/6 : (i+1)*len(documents)/6] }
	files := map[string]string{
		"0.json.gz": testenv.Gzip(t, testenv.JSONLines(t, sixth(0)...)), "1 é+%.jsonl.zst": testenv.Zstd(t, testenv.JSONLines(t, sixth(1)...)),
		"2.txt.xz": testenv.XZ(t, strings.Join(sixth(2), "\n")), "3.parquet": testenv.Parquet(t, sixth(3)...), "4.warc.wet.gz": testenv.WET(t, sixth(4)...),
		"5.txt.bz2": s.spawn(strings.NewReader(strings.Join(sixth(5), "\n")), testenv.Program(t, "bzip2")).succeeds(), "README.md": "بيروت",
	}
	var listing []object
	for name, content := range files {
		testenv.Must(t, put("fa/"+name, content))
		listing = append(listing, object{"type": "file", "path": "fa/" + name, "oid": name, "size": len(content)})
	}
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, ok := strings.CutPrefix(r.URL.Path, "/datasets/o/n/resolve/v1/fa/"); ok {
			fmt.Fprint(w, files[name])
		} else if r.URL.Path == "/api/datasets/o/n/tree/v1/fa" {
			_ = json.NewEncoder(w).Encode(listing)
		} else {
			http.NotFound(w, r)
		}
	}))
	defer hub.Close()
	s.setenv("HF_ENDPOINT=" + hub.URL)
	s.fill(cluster, testenv.JSONLines(t, documents...))

	s.start("worker", "count", "--allow", "s3://corpora/fa,hf://datasets/o")
	for i, source := range [][]string{
		{"s3://corpora/fa", "--requester-pays"}, {"s3://corpora/f*/[0-9]*", "--direct", "--workers=0"},
		{"hf://datasets/o/n@v1/fa/[0-9]*"}, {"hf://datasets/o/n@v1/fa", "--direct", "--workers=0"}, {"kafka:caravan.documents"},
	} {
		count := append([]string{"count", "--corpus", fmt.Sprint(i), "--lang", "fa", "--normalization", "none,fold"}, source...)
		s.run(count...)
		s.matchesReference(fmt.Sprint(i), "fa", "none", 1)
		s.matchesReference(fmt.Sprint(i), "fa", "fold", 1)
		s.says(": 0 shards counted", count...)
	}
}

func TestWhatGoesWrongWithABucketIsNamed(t *testing.T) {
	s := loaded(t)
	s.cluster()
	put := s.startMinIO()
	var filling errgroup.Group
	filling.SetLimit(8)
	for i := range 1001 { // A listing has 1,000 a page.
		filling.Go(func() error { return put(fmt.Sprintf("a/%04d.txt", i), fmt.Sprint("Paris ", i)) })
	}
	testenv.Must(t, filling.Wait())
	s.run(countEnglish("--shards", "999-1000", "s3://corpora/a/*.txt")...)
	s.expect(coverage, "2 | 0 | 1001 | 0")

	whole := testenv.Gzip(t, strings.Repeat("Paris\n", 1000))
	testenv.Must(t, put("cut.txt.gz", whole[:len(whole)-9]))
	s.fails("cut short", countEnglish("--direct", "s3://corpora/cut.txt.gz")...)
	s.fails("NoSuchKey", countEnglish("s3://corpora/none.txt")...)
	s.fails("holds no corpus file", countEnglish("s3://corpora/b/*")...)
	s.fails("NoSuchBucket", countEnglish("s3://other/a.txt")...)
	s.fails("NoSuchBucket", countEnglish("s3://other/")...)
	for setting, want := range map[string]string{
		"AWS_SECRET_ACCESS_KEY=wrong-s3cret": "SignatureDoesNotMatch", "AWS_ACCESS_KEY_ID=stranger": "InvalidAccessKeyId", "AWS_ACCESS_KEY_ID=": "no AWS credentials were found",
	} {
		other := *s
		other.setenv(setting)
		other.fails(want, countEnglish("s3://corpora/a")...)
		other.fails(want, countEnglish("s3://corpora/a/0001.txt")...)
	}
	s.expect(paris, "2")
	s.expect("SELECT count() FROM source_events WHERE match(concat(source, error), 's3cret|X-Amz')", "0")
}

// fill writes a record for each line to the embedded broker's topic of documents.
func (s *site) fill(cluster *topics.Cluster, lines string) {
	_, err := cluster.Ensure(s.Context(), cluster.Documents())
	testenv.Must(s, err)
	client, err := cluster.Producer(kgo.DefaultProduceTopic(cluster.Documents().Name))
	testenv.Must(s, err)
	defer client.Close()
	var records []*kgo.Record
	for line := range strings.Lines(lines) {
		records = append(records, kgo.StringRecord(line))
	}
	testenv.Must(s, client.ProduceSync(s.Context(), records...).FirstErr())
}
