package probing

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"caravan/internal/base/filelock"
	"caravan/internal/base/progress"
	"caravan/internal/batch"
	"caravan/internal/config"
	"caravan/internal/model"
	"caravan/internal/probe"
	"caravan/internal/services"
	"caravan/internal/task"
)

// BatchRun is what RunBatch has done.
type BatchRun struct {
	Requests, Before, Failed int // Before had their results already.
	Cause                    string
}

// BatchModel returns the model that a file's requests are for, as a server knows it.
func BatchModel(path string) (name string, err error) {
	err = batch.ReadRequests(path, func(_ batch.ID, r batch.Request) error {
		var body struct{ Model string }
		err := json.Unmarshal(r.Body, &body)
		name = body.Model
		return cmp.Or(err, fs.SkipAll)
	})
	if err == nil {
		return "", fmt.Errorf("%s has no request", path)
	} else if errors.Is(err, fs.SkipAll) {
		err = nil
	}
	return name, err
}

// job is the state of RunBatch.
type job struct {
	*connection
	ran batch.Ran
	bar *progress.Bar

	mu  sync.Mutex
	out *os.File
	BatchRun
}

// RunBatch makes the calls of a batch file, and adds their results to another. It skips those that have a response there, and needs neither Kafka nor ClickHouse.
func RunBatch(ctx context.Context, s *services.Services, spec config.ModelSpec, requests, results string) (_ BatchRun, err error) {
	spec = withRevision(spec)
	if err := checkSpec(spec); err != nil {
		return BatchRun{}, err
	}
	j := &job{}
	if j.out, err = os.OpenFile(results, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644); err != nil {
		return BatchRun{}, err
	}
	defer j.out.Close()
	lock, err := filelock.Try(results, filelock.Exclusive) // Some clusters' file systems have no locks, which is no reason to stop.
	if lock == nil && err == nil {
		return BatchRun{}, fmt.Errorf("another job is writing to %s: give each its own --out", results)
	}
	defer lock.Close()
	done, earlier, err := resume(j.out)
	if err != nil {
		return BatchRun{}, err
	}
	wanted, err := j.survey(requests, done)
	if err != nil || j.Before == j.Requests {
		return j.BatchRun, err
	}
	spec.Precision = cmp.Or(spec.Precision, wanted.Precision, earlier.Precision)
	if j.connection, err = reach(ctx, s, spec, nil, 1, s.Patience); err != nil {
		return j.BatchRun, err
	}
	defer j.close()
	if earlier.Contradicts(j.identity) {
		return j.BatchRun, fmt.Errorf("%s has results from %s, and this is %s: give another --out", results, earlier, j.identity)
	}
	if err := j.check(ctx, wanted); err != nil {
		return j.BatchRun, err
	}
	j.ran = batch.Ran{Identity: j.identity, Kind: j.Client.Kind(), Libraries: j.Client.Libraries()}
	j.bar = progress.Start(spec.Name, "requests")
	defer j.bar.Stop()
	j.bar.Total.Store(int64(j.Requests - j.Before))
	err = j.whileUp(ctx, func(ctx context.Context) error { return j.callAll(ctx, requests, done) })
	return j.BatchRun, cmp.Or(err, j.out.Sync())
}

// resume returns the requests that have a response in a file, and the model that gave them. It cuts off half a line that a kill has left.
func resume(out *os.File) (done map[string]bool, earlier model.Identity, err error) {
	done = map[string]bool{}
	err = batch.ReadResults(out.Name(), func(_ batch.ID, r batch.Result) error {
		if r.Ran == nil {
			return errors.New("this result is not from `caravan run-batch`: give another --out")
		}
		done[r.CustomID], earlier = done[r.CustomID] || r.Failure() == "", r.Ran.Identity
		return nil
	})
	if err != nil {
		return nil, earlier, err
	}
	return done, earlier, batch.EndWithWholeLine(out)
}

// survey counts the requests, and returns what they need of the model.
func (j *job) survey(path string, done map[string]bool) (wanted describeBody, err error) {
	tag := ""
	err = batch.ReadRequests(path, func(id batch.ID, r batch.Request) error {
		if tag = cmp.Or(tag, id.Model); tag != id.Model {
			return errors.New("the request is for another model than those before it")
		}
		if j.Requests++; done[r.CustomID] {
			j.Before++
		}
		switch r.URL {
		case batch.Describe:
			return json.Unmarshal(r.Body, &wanted)
		case batch.Ask:
			if wanted.Kind == "" {
				return fmt.Errorf("the file lacks its first line, whose url is %s: each part of a job needs it", batch.Describe)
			}
		}
		return nil
	})
	return wanted, err
}

// check refuses a model that is not of the kind that the requests were written for, or that cannot do their tasks.
func (j *job) check(ctx context.Context, wanted describeBody) error {
	if kind := j.Client.Kind(); wanted.Kind != "" && wanted.Kind != kind {
		return fmt.Errorf("the requests are for a %s model, and this is a %s one: write them again with --kind %[2]s", wanted.Kind, kind)
	}
	if wanted.Kind == "" && !j.Client.CanChat() {
		return fmt.Errorf("the requests want replies in words, which this model cannot give: write them again with --kind %s", j.Client.Kind())
	}
	for _, asked := range wanted.Tasks {
		t, err := task.Parse(asked.File)
		if err == nil {
			err = probe.Check(ctx, j.Client, t, asked.IsSplit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// callAll makes the calls side by side. Neighbours that a server can take together go in one.
func (j *job) callAll(ctx context.Context, path string, done map[string]bool) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(j.Concurrency)
	var ids []string
	var calls []probe.Call
	room := 0
	send := func() {
		if ids, calls := ids, calls; len(calls) > 0 {
			group.Go(func() error { return j.ask(ctx, ids, calls) })
		}
		ids, calls, room = nil, nil, j.Client.AtOnce()
	}
	err := batch.ReadRequests(path, func(_ batch.ID, r batch.Request) error {
		if done[r.CustomID] || ctx.Err() != nil {
			return ctx.Err()
		}
		if r.URL != batch.Ask {
			group.Go(func() error { return j.pass(ctx, r) })
			return nil
		}
		var body askBody
		if err := json.Unmarshal(r.Body, &body); err != nil {
			return err
		}
		company, size := body.Call.Company(), body.Call.Size(j.Client)
		if len(calls) == 0 || company == (probe.Company{}) || company != calls[0].Company() || size > room {
			send()
		}
		ids, calls, room = append(ids, r.CustomID), append(calls, body.Call), room-size
		return nil
	})
	send()
	return cmp.Or(group.Wait(), err)
}

func (j *job) ask(ctx context.Context, ids []string, calls []probe.Call) error {
	ctx, origins := model.Trace(ctx)
	for i, result := range probe.Make(ctx, j.Client, calls...) {
		if err := j.record(ids[i], result.Reply, result.Err, *origins); err != nil {
			return err
		}
	}
	return nil
}

// pass runs a request that is not one of caravan's calls.
func (j *job) pass(ctx context.Context, r batch.Request) error {
	ctx, origins := model.Trace(ctx)
	if r.URL == batch.Chat {
		response, err := j.Client.Forward(ctx, r.Body)
		return j.record(r.CustomID, response, err, *origins)
	}
	d, err := describe(ctx, j.Client, j.Client.IsOurs())
	return j.record(r.CustomID, d, err, nil)
}

// record writes a result. It returns an error that is not the request's own fault, which ends the job.
func (j *job) record(id string, body any, cause error, origins []model.Origin) (err error) {
	ran := j.ran
	for _, origin := range slices.DeleteFunc(slices.Clone(origins), func(o model.Origin) bool { return o.Name == "" }) {
		ran.Name, ran.IsAlias = origin.Name, origin.IsAlias
	}
	result := batch.Result{ID: id, CustomID: id, Ran: &ran}
	if _, failed := errors.AsType[*model.Failure](cause); failed {
		result.Error, err = json.Marshal(map[string]string{"code": "failed", "message": cause.Error()})
	} else if cause != nil {
		return cause
	} else {
		result.Response = &batch.Response{StatusCode: 200, RequestID: id}
		result.Response.Body, err = json.Marshal(body)
	}
	var line bytes.Buffer
	if err = cmp.Or(err, json.NewEncoder(&line).Encode(result)); err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.bar.Done.Add(1); cause != nil {
		j.Failed, j.Cause = j.Failed+1, cause.Error()
	}
	_, err = j.out.Write(line.Bytes())
	return err
}
