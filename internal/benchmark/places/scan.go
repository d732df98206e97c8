package places

import (
	"bufio"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/paulmach/osm"
	"github.com/paulmach/osm/osmpbf"
	"github.com/paulmach/osm/osmxml"

	"caravan/internal/base/packing"
)

// kinds is the values of the place tag that the paper keeps (appendix A), with both spellings of the last.
var kinds = []string{"city", "town", "village", "suburb", "neighbourhood", "neighborhood"}

func isPlace(tags osm.Tags) bool { return slices.Contains(kinds, tags.Find("place")) }

// maxDecoders bounds the memory: each holds a block of up to 32 MiB.
const maxDecoders = 4

// scan calls found with the tags of each place in a file, whose name says its format.
func scan(ctx context.Context, name string, file *bufio.Reader, found func(osm.Tags) error) error {
	if err := packing.Plain(name, file); err != nil {
		return err
	}
	var scanner osm.Scanner
	isMap := false
	switch name = strings.ToLower(name); {
	case strings.HasSuffix(name, ".pbf"):
		pbf := osmpbf.New(ctx, file, min(runtime.GOMAXPROCS(0), maxDecoders))
		pbf.FilterNode = func(n *osm.Node) bool { return isPlace(n.Tags) }
		pbf.FilterWay = func(w *osm.Way) bool { return isPlace(w.Tags) }
		pbf.FilterRelation = func(r *osm.Relation) bool { return isPlace(r.Tags) }
		defer pbf.Close()
		switch header, err := pbf.Header(); {
		case err != nil || header == nil:
			return errors.Join(errors.New("it does not start as a PBF file does"), err)
		case slices.Contains(header.RequiredFeatures, "HistoricalInformation"):
			return errors.New("it holds the history of the map; use an extract of one date")
		}
		scanner, isMap = pbf, true
	case strings.HasSuffix(name, ".osm"), strings.HasSuffix(name, ".xml"):
		scanner = osmxml.New(ctx, file)
		defer scanner.Close()
	default:
		return errors.New("its name must end in .osm or .osm.pbf")
	}
	for scanner.Scan() {
		var tags osm.Tags
		switch object := scanner.Object().(type) {
		case *osm.Node:
			tags = object.Tags
		case *osm.Way:
			tags = object.Tags
		case *osm.Relation:
			tags = object.Tags
		default:
			continue
		}
		if isMap = true; isPlace(tags) {
			if err := found(tags); err != nil {
				return err
			}
		}
	}
	if scanner.Err() == nil && !isMap {
		return errors.New("it has no node, way or relation")
	}
	return scanner.Err()
}
