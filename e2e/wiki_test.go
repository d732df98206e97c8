package e2e

import (
	"fmt"
	"html"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"caravan/internal/testenv"
)

const mediaWiki = "/usr/share/mediawiki" // Where Debian's package puts it.

// startWiki serves a real MediaWiki with these pages, on SQLite, and returns the address of its api.php.
func (s *site) startWiki(lang, other string, pages map[string]string) string {
	php, address, dir := testenv.Program(s, "php"), s.freeAddress(), s.TempDir()
	testenv.Path(s, mediaWiki)
	settings := filepath.Join(dir, "LocalSettings.php")
	wiki := &site{T: s.T, dir: dir, env: append(os.Environ(), "MW_CONFIG_FILE="+settings)}
	script := func(name string, args ...string) {
		wiki.spawn(nil, php, append([]string{filepath.Join(mediaWiki, "maintenance", name+".php")}, args...)...).succeeds()
	}
	script("install", "--dbtype=sqlite", "--dbpath="+dir, "--confpath="+dir, "--server=http://"+address, "--scriptpath=", "--lang="+lang, "--pass=a-test-only-password", "Test", "Admin")
	wiki.write("LocalSettings.php", wiki.read(settings)+fmt.Sprintf(`
$wgPingback = false;
$wgJobRunRate = 0;
$wgCacheDirectory = %q;
$wgLocalisationCacheConf['store'] = 'array';
$wgInterwikiCache = ['__global:%s' => '0 http://%[2]s.invalid/$1'];
$wgInterwikiScopes = 2;
`, filepath.Join(dir, "cache"), other))

	var dump strings.Builder
	for _, title := range slices.Sorted(maps.Keys(pages)) {
		fmt.Fprintf(&dump, "<page><title>%s</title><revision><timestamp>2020-01-01T00:00:00Z</timestamp><contributor><ip>127.0.0.1</ip></contributor><text>%s</text></revision></page>\n",
			html.EscapeString(title), html.EscapeString(pages[title]))
	}
	script("importDump", wiki.write("pages.xml", `<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" version="0.10">`+dump.String()+"</mediawiki>"))
	script("runJobs")
	server := wiki.spawn(nil, php, "-d", "opcache.enable_cli=1", "-S", address, "-t", mediaWiki)
	api := "http://" + address + "/api.php"
	s.until("the wiki is up", func() bool {
		return !server.running() || strings.Contains(get(api+"?action=query&format=json"), "batchcomplete")
	})
	return api
}
