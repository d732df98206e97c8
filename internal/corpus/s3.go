package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
)

const s3Scheme = "s3://"

// bucket signs requests, which are then sent and resumed as for any URL.
type bucket struct {
	name   string
	client *s3.Client
	advice string             // For when it refuses one.
	public bool               // It is asked without credentials.
	payer  types.RequestPayer // Empty unless the user accepts its charges.
}

// buckets is those that have been opened.
type buckets struct {
	mu     sync.Mutex
	byName map[string]*bucket
}

// open finds the credentials and the endpoint as AWS's own tools do, and asks for the bucket's region.
func (all *buckets) open(ctx context.Context, name string, requesterPays bool) (*bucket, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if b := all.byName[name]; b != nil {
		return b, nil
	}
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"))
	if err != nil {
		return nil, fmt.Errorf("needs AWS's settings, which cannot be read: %w", err)
	}
	b := &bucket{name: name, advice: "check the AWS credentials, and that they may read this"}
	if requesterPays {
		b.payer = types.RequestPayerRequester
	} else {
		b.advice += "; if the bucket charges its readers, --requester-pays accepts that"
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		settings.Credentials, b.public, b.advice = aws.AnonymousCredentials{}, true, "no AWS credentials were found, so it was asked without any: "+err.Error()
	}
	b.client = s3.NewFromConfig(settings, func(o *s3.Options) {
		o.UsePathStyle, o.ResponseChecksumValidation = o.BaseEndpoint != nil, aws.ResponseChecksumValidationWhenRequired
	})
	// Even a refusal names the region.
	_, err = b.client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &name})
	if answer, ok := errors.AsType[*awshttp.ResponseError](err); ok && answer.HTTPStatusCode() != 0 {
		b.client = s3.New(b.client.Options(), func(o *s3.Options) { o.Region = cmp.Or(answer.Response.Header.Get("X-Amz-Bucket-Region"), o.Region) })
	} else if err != nil {
		return nil, fmt.Errorf("cannot be reached: %w", err)
	}
	if all.byName == nil {
		all.byName = map[string]*bucket{}
	}
	all.byName[name] = b
	return b, nil
}

// sign returns a URL that is good for a quarter of an hour.
func (b *bucket) sign(ctx context.Context, method, name string) (string, error) {
	key, signer := strings.TrimPrefix(name, s3Scheme+b.name+"/"), s3.NewPresignClient(b.client)
	if b.public { // The library gives no address without a signature, so one is made up, and left off.
		signer = s3.NewPresignClient(b.client, s3.WithPresignClientFromClientOptions(func(o *s3.Options) {
			o.Credentials = credentials.NewStaticCredentialsProvider("-", "-", "")
		}))
	}
	signed, err := signer.PresignGetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: &key, RequestPayer: b.payer})
	if method == http.MethodHead {
		signed, err = signer.PresignHeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key, RequestPayer: b.payer})
	}
	if err != nil {
		return "", err
	}
	if b.public {
		signed.URL, _, _ = strings.Cut(signed.URL, "?")
	}
	return signed.URL, nil
}

// object returns the source of s3://BUCKET/KEY, without looking whether it is there.
func (h Hub) object(ctx context.Context, name string) (Source, error) {
	bucketName, _, _ := strings.Cut(strings.TrimPrefix(name, s3Scheme), "/")
	if bucketName == "" {
		return Source{}, errors.New("is not of the form s3://BUCKET/GLOB")
	}
	b, err := h.buckets.open(ctx, bucketName, h.RequesterPays)
	return Source{Name: name, url: s3Scheme + bucketName, web: h.web, bucket: b}, err
}

// objects needs the right to list only for a glob or a folder.
func (h Hub) objects(ctx context.Context, arg string) (sources []Source, err error) {
	source, err := h.object(ctx, arg)
	if err != nil {
		return nil, err
	}
	b, pattern := source.bucket, strings.TrimPrefix(arg[len(source.url):], "/")
	start := fixedStart(pattern)
	if start == pattern && formatOf(pattern) != "" {
		return []Source{source}, nil
	}
	var listed []listedFile
	for pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &start, RequestPayer: b.payer}); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if refusal, ok := errors.AsType[smithy.APIError](err); ok {
			return nil, fmt.Errorf("cannot be listed: %s (%s)", refusal.ErrorCode(), b.advice)
		} else if err != nil {
			return nil, fmt.Errorf("cannot be listed: %w", err)
		}
		for _, object := range page.Contents {
			size := aws.ToInt64(object.Size)
			listed = append(listed, listedFile{Path: aws.ToString(object.Key), Size: size, Version: fmt.Sprint(size, " ", aws.ToString(object.ETag))})
		}
	}
	files, err := choose(pattern, listed)
	for _, file := range files {
		source.Name, source.Size, source.version = source.url+"/"+file.Path, file.Size, file.Version
		sources = append(sources, source)
	}
	return sources, err
}
