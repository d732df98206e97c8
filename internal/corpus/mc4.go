package corpus

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const mc4Revision = "1ddc917116b730e1859edef32896ec5c16be51d0"

// mc4Languages lists them by how many training shards they have. Hebrew is iw, and und is text of no known language.
var mc4Languages = map[int]string{
	2:     "haw st xh yo",
	4:     "bg-Latn ig mi ny sm su",
	8:     "ceb co ha hmn ht ja-Latn jv lo mg sn zh-Latn zu",
	16:    "am el-Latn fy ga gd hi-Latn ku ps yi",
	32:    "eo lb pa ru-Latn sw uz",
	64:    "af eu fil gu km kn ky la my sd si so tg",
	128:   "be gl hy is mk ml mn mt sq te ur",
	256:   "az cy et ka kk lv ne sl sr ta",
	512:   "bn ca lt ms sk",
	1024:  "ar bg cs da el fa fi hi hu id it iw ja ko mr nl no pl pt ro sv th tr uk vi zh",
	2048:  "de es fr",
	3072:  "und",
	4096:  "ru",
	11264: "en",
}

// mc4Bytes is the published size of the largest.
var mc4Bytes = map[string]int64{"ar": 275e9, "en": 11e12, "fa": 267e9}

func (h Hub) mc4(lang string) ([]Source, error) {
	shards := map[string]int{}
	for total, languages := range mc4Languages {
		for name := range strings.FieldsSeq(languages) {
			if shards[name] = total; strings.EqualFold(name, lang) || (name == "iw" && lang == "he") {
				lang = name
			}
		}
	}
	total := shards[lang]
	if total == 0 {
		return nil, fmt.Errorf("mc4:%s is not one of %s", lang, strings.Join(slices.Sorted(maps.Keys(shards)), ", "))
	}
	sources := make([]Source, total)
	for i := range sources {
		source, err := h.source(fmt.Sprintf("%s/datasets/allenai/c4/resolve/%s/multilingual/c4-%s.tfrecord-%05d-of-%05d.json.gz",
			h.Endpoint, mc4Revision, lang, i, total))
		if err != nil {
			return nil, err
		}
		source.version, source.TextSize = mc4Revision, mc4Bytes[lang]/int64(total)
		sources[i] = source
	}
	return sources, nil
}
