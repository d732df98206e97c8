package site

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // For the layout.
	"errors"
	"html/template"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/loading"
	"caravan/internal/present/analysis"
	"caravan/internal/present/page"
)

//go:embed layout.html
var layoutHTML string

var layout = page.Template(layoutHTML)

// visit is one request.
type visit struct {
	*site
	ctx        context.Context
	path, kind string
	query      url.Values
	version    string // Of the store's records, when the visit began.
}

// view is a page's own part, or a file.
type view struct {
	Title, Notice string
	Up            page.Part // What it is a part of.
	Form          []field
	Blocks        []page.Block
	Live          bool // It is fetched again every so often.
	Views         []viewList

	status int
	file   []byte // With Title as its name.
}

// field is a choice if it has Options, and otherwise of its Kind: search, textarea or hidden.
type field struct {
	Name, Label, Value, Kind string
	Options                  []option
}

type option struct{ Value, Label string }

// missing is the error of an address that names nothing.
type missing string

func (m missing) Error() string { return string(m) }

var errNoBenchmark = errors.New("no benchmark is loaded")

// remembers is the parameters that go from tab to tab.
var remembers = []string{"benchmark", "model", "score", "corpus", "rule"}

func (st *site) handle(tab string, build func(*visit) (view, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{site: st, ctx: r.Context(), path: r.URL.Path, kind: r.PathValue("kind"), query: r.URL.Query()}
		// After a change of benchmark, a form still sends the models and runs of the one that it was made for.
		if was := v.query.Get(formsBenchmark); was != "" && was != v.query.Get("benchmark") {
			v.query = v.kept("benchmark")
		}
		v.query.Del(formsBenchmark)
		shown := v.show(build)
		if shown.file != nil {
			w.Header().Set("Content-Type", "application/octet-stream")
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": shown.Title}))
			_, _ = w.Write(shown.file)
			return
		}
		var tabs []page.Part
		for _, each := range [][2]string{{"Findings", "/"}, {"Analyses", "/analyses"}, {"Entities", "/entities"}, {"Answers", "/answers"}, {"Progress", "/progress"}, {"SQL", "/sql"}} {
			tabs = append(tabs, page.Part{Text: each[0], Href: link(each[1], v.kept(remembers...))})
		}
		shown.Form = v.completed(shown.Form)
		var out bytes.Buffer
		if err := layout.Execute(&out, map[string]any{"View": shown, "Tabs": tabs, "Tab": tab}); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(cmp.Or(shown.status, http.StatusOK))
		_, _ = w.Write(out.Bytes())
	}
}

const formsBenchmark = "of"

// completed adds hidden fields to a form: the benchmark that it was made for, and what it would otherwise forget.
func (v *visit) completed(form []field) []field {
	form = slices.Clip(form) // It may be shared.
	for _, name := range remembers {
		at := slices.IndexFunc(form, func(f field) bool { return f.Name == name })
		switch {
		case at < 0 && form != nil && v.query.Get(name) != "":
			form = append(form, field{Name: name, Kind: "hidden", Value: v.query.Get(name)})
		case at >= 0 && name == "benchmark" && len(form[at].Options) > 1:
			form = append(form, field{Name: formsBenchmark, Kind: "hidden", Value: form[at].Value})
		}
	}
	return form
}

func (v *visit) show(build func(*visit) (view, error)) (shown view) {
	versions, err := v.Store.Versions(v.ctx)
	if err == nil {
		v.version = versions.OfRecords()
		shown, err = build(v)
	}
	_, isMissing := errors.AsType[missing](err)
	switch {
	case errors.Is(err, errNoBenchmark):
		return view{Title: "Nothing is loaded yet", Blocks: []page.Block{v.firstStep()}}
	case isMissing:
		return view{Title: "Not found", Notice: err.Error(), status: http.StatusNotFound}
	case err != nil:
		return view{Title: "This page cannot be shown", Notice: err.Error(), status: http.StatusInternalServerError}
	}
	return shown
}

// prepare works out ahead what the first visitor will want.
func (st *site) prepare(ctx context.Context) {
	v := &visit{site: st, ctx: ctx, path: "/", query: url.Values{}}
	v.show(remembered(fresh(everything, (*visit).findings)))
}

// everything is a view that reads every derived table.
const everything = "freshness"

// fresh brings the derived tables behind some views up to date before a page is built.
func fresh(views string, build func(*visit) (view, error)) func(*visit) (view, error) {
	return func(v *visit) (view, error) {
		if err := v.RefreshFor(v.ctx, views); err != nil {
			return view{}, err
		}
		return build(v)
	}
}

// empty says what would fill a page.
func (v *visit) empty(note string, commands ...string) page.Block {
	b := page.Block{Note: note}
	for _, command := range commands {
		b.Commands = append(b.Commands, command+v.Flags())
	}
	return b
}

func (v *visit) firstStep() page.Block {
	return v.empty("To start, run a small study, or load a benchmark:", "caravan demo", "caravan load camel2")
}

func link(path string, query url.Values) template.URL {
	query = maps.Clone(query)
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	if len(query) > 0 {
		path += "?" + query.Encode()
	}
	return template.URL(path)
}

// kept returns some of the visit's parameters.
func (v *visit) kept(names ...string) url.Values {
	some := url.Values{}
	for _, name := range names {
		some.Set(name, v.query.Get(name))
	}
	return some
}

// with returns parameters, with some more as names and values.
func with(query url.Values, pairs ...string) url.Values {
	query = maps.Clone(query)
	for pair := range slices.Chunk(pairs, 2) {
		query.Set(pair[0], pair[1])
	}
	return query
}

func (v *visit) entityLink(id string) template.URL {
	return link("/entity", with(v.kept("benchmark"), "id", id))
}

// choice offers values under their own names, after a label for none of them if there is one.
func (v *visit) choice(name, label, none string, values ...string) field {
	f := field{Name: name, Label: label, Value: v.query.Get(name)}
	if none != "" {
		f.Options = []option{{"", none}}
	}
	for _, value := range values {
		f.Options = append(f.Options, option{value, value})
	}
	return f
}

// benchmark returns the one in the address, or in the settings, or else the first that is not the demo's; and the field that changes it.
func (v *visit) benchmark() (clickhouse.BenchmarkInfo, field, error) {
	all, err := keep(v, "benchmarks", func(v *visit) ([]clickhouse.BenchmarkInfo, error) { return v.Store.Benchmarks.List(v.ctx) })
	if len(all) == 0 {
		return clickhouse.BenchmarkInfo{}, field{}, cmp.Or(err, errNoBenchmark)
	}
	var names []string
	for _, b := range all {
		names = append(names, b.Name)
	}
	f := v.choice("benchmark", "Benchmark", "", names...)
	f.Value = cmp.Or(f.Value, v.Benchmark.Name, names[max(0, slices.IndexFunc(names, func(name string) bool { return name != loading.DemoBenchmark }))])
	if !slices.Contains(names, f.Value) {
		return clickhouse.BenchmarkInfo{}, f, missing("no benchmark is named " + strconv.Quote(f.Value))
	}
	return all[slices.Index(names, f.Value)], f, nil
}

// ask runs queries side by side.
func (v *visit) ask(queries ...string) ([]*analysis.Result, error) {
	results := make([]*analysis.Result, len(queries))
	var group errgroup.Group
	for i, sql := range queries {
		group.Go(func() (err error) {
			results[i], err = analysis.Query(v.ctx, v.Store, sql)
			return err
		})
	}
	return results, group.Wait()
}

const pageSize = 50

func (v *visit) offset() int {
	n, _ := strconv.Atoi(v.query.Get("page"))
	return (min(max(n, 1), 1e7) - 1) * pageSize
}

// nothing says that a list is empty. Past its last page, it leads back to the first.
func (v *visit) nothing(shown view, notice string) view {
	if shown.Notice = notice; v.offset() > 0 {
		shown.Notice = "The list ends before this page."
		shown.Blocks = []page.Block{{Links: []page.Part{{Text: "First page", Href: link(v.path, with(v.query, "page", ""))}}}}
	}
	return shown
}

// paginate takes a table of up to one more row than a page has. total is "" if it is not known.
func (v *visit) paginate(b *page.Block, total string) {
	number, hasMore := v.offset()/pageSize+1, len(b.Table.Rows) > pageSize
	b.Table.Rows = b.Table.Rows[:min(len(b.Table.Rows), pageSize)]
	if b.Table.Caption = "Rows " + phrase.Comma(v.offset()+1) + " to " + phrase.Comma(v.offset()+len(b.Table.Rows)); total != "" {
		n, _ := strconv.Atoi(total)
		b.Table.Caption += " of " + phrase.Comma(n)
	}
	if number > 1 {
		b.Links = append(b.Links, page.Part{Text: "Previous page", Href: link(v.path, with(v.query, "page", strconv.Itoa(number-1)))})
	}
	if hasMore {
		b.Links = append(b.Links, page.Part{Text: "Next page", Href: link(v.path, with(v.query, "page", strconv.Itoa(number+1)))})
	}
}
