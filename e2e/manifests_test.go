package e2e

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"caravan/internal/testenv"
)

// manifest is as much of a Kubernetes object as it takes to run its pod as a process.
type manifest struct {
	Kind     string
	Metadata struct{ Name string }
	Data     map[string]string
	Spec     struct {
		Replicas    *int
		MinReplicas int                   `yaml:"minReplicaCount"`
		Target      struct{ Name string } `yaml:"scaleTargetRef"`
		Triggers    []struct{ Metadata map[string]string }
		Template    struct{ Spec podSpec }
	}
}

type podSpec struct {
	Containers []container
	Volumes    []struct {
		Name      string
		Projected struct {
			Sources []struct {
				ConfigMap struct{ Name string } `yaml:"configMap"`
				Secret    struct {
					Name  string
					Items []struct{ Key, Path string }
				}
			}
		}
	}
}

type container struct {
	Name string
	Args []string
	Env  []struct {
		Name, Value string
		ValueFrom   struct {
			Secret struct{ Name, Key string } `yaml:"secretKeyRef"`
		} `yaml:"valueFrom"`
	}
	Mounts []struct {
		Name string
		Path string `yaml:"mountPath"`
	} `yaml:"volumeMounts"`
	Liveness  httpProbe `yaml:"livenessProbe"`
	Readiness httpProbe `yaml:"readinessProbe"`
}

type httpProbe struct {
	Get struct{ Path string } `yaml:"httpGet"`
}

// release stands in for a cluster that the chart was installed on.
type release struct {
	*site
	manifests []manifest
	secrets   map[string]string // By name/key.
	addresses []string          // Pairs: as the chart has it, and as it is here.
	pods      []*pod
}

type pod struct {
	*process
	container
	of, address string
}

func (s *site) renderChart(values string) (manifests []manifest) {
	helm, chart := testenv.Program(s, "helm"), filepath.Join(testenv.Root(), "charts", "caravan")
	s.spawn(nil, helm, "lint", "--strict", chart, "--values", values).succeeds()
	decoder := yaml.NewDecoder(strings.NewReader(s.spawn(nil, helm, "template", "lab", chart, "--namespace", "research", "--values", values).succeeds()))
	for {
		var m manifest
		err := decoder.Decode(&m)
		if errors.Is(err, io.EOF) {
			return manifests
		}
		testenv.Must(s, err)
		manifests = append(manifests, m)
	}
}

func (r *release) find(kind, prefix string) (found []manifest) {
	r.Helper()
	for _, m := range r.manifests {
		if m.Kind == kind && strings.HasPrefix(m.Metadata.Name, prefix) {
			found = append(found, m)
		}
	}
	if len(found) == 0 {
		r.Fatalf("the chart has no %s %s", kind, prefix)
	}
	return found
}

// apply starts the pods of the workloads of a kind whose names start with prefix.
func (r *release) apply(kind, prefix string) (pods []*pod) {
	for _, m := range r.find(kind, prefix) {
		replicas := 1
		if m.Spec.Replicas != nil {
			replicas = *m.Spec.Replicas
		} else if kind == "Deployment" {
			replicas = r.find("ScaledObject", m.Metadata.Name)[0].Spec.MinReplicas
		}
		for range replicas {
			pods = append(pods, r.startPod(m))
		}
	}
	return pods
}

func (r *release) startPod(m manifest) *pod {
	spec := m.Spec.Template.Spec
	p := &pod{of: m.Metadata.Name, address: r.freeAddress()}
	p.container = spec.Containers[slices.IndexFunc(spec.Containers, func(c container) bool { return c.Name == "caravan" })]
	node := &site{T: r.T, dir: r.TempDir()}
	places := append(slices.Clone(r.addresses), ":9090", p.address)
	for _, mount := range p.Mounts {
		places = append(places, mount.Path, filepath.Join(map[bool]string{true: r.dir, false: node.dir}[mount.Name == "inputs"], mount.Name))
	}
	here := strings.NewReplacer(places...).Replace
	for _, volume := range spec.Volumes {
		for _, source := range volume.Projected.Sources {
			for _, item := range source.Secret.Items {
				node.write(filepath.Join(volume.Name, item.Path), r.secrets[source.Secret.Name+"/"+item.Key])
			}
			if source.ConfigMap.Name != "" {
				for name, content := range r.find("ConfigMap", source.ConfigMap.Name)[0].Data {
					node.write(filepath.Join(volume.Name, name), here(content))
				}
			}
		}
	}
	node.setenv("HOME=" + node.dir)
	for _, e := range p.Env {
		node.setenv(fmt.Sprint(e.Name, "=", here(e.Value), r.secrets[e.ValueFrom.Secret.Name+"/"+e.ValueFrom.Secret.Key]))
	}
	p.process = node.start(strings.Split(here(strings.Join(p.Args, "\n")), "\n")...)
	r.pods = append(r.pods, p)
	return p
}

func (p *pod) awaitReady() {
	p.until(p.of+" is ready", func() bool {
		if !p.running() {
			p.Fatalf("%s exited:\n%s", p.of, &p.errOut)
		}
		return get("http://"+p.address+p.Liveness.Get.Path) == "ok\n" && get("http://"+p.address+p.Readiness.Get.Path) == "ok\n"
	})
}
