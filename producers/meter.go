package producers

import (
	"sync"

	"caravan/internal/base/progress"
	"caravan/internal/corpus"
)

// meter is a bar over sources. Those of unknown size are taken to be like the others of them read so far.
type meter struct {
	*progress.Bar

	mu                   sync.Mutex
	knownBytes           int64
	unsized              int64
	learnt, learntAmount int64
}

func newMeter(label string, sources []corpus.Source) *meter {
	m := &meter{Bar: progress.Start(label, progress.Bytes)}
	for _, source := range sources {
		if m.knownBytes += source.Size; source.Size == 0 {
			m.unsized++
		}
	}
	m.estimate()
	return m
}

func (m *meter) skip(source corpus.Source) {
	m.Done.Add(source.Size)
	m.Skipped.Add(source.Size)
	m.mu.Lock()
	defer m.mu.Unlock()
	if source.Size == 0 {
		m.unsized--
	}
	m.estimate()
}

// finish takes a source of which shown bytes have been added to Done.
func (m *meter) finish(source corpus.Source, shown int64) {
	m.Done.Add(max(0, source.Size-shown))
	m.mu.Lock()
	defer m.mu.Unlock()
	if source.Size == 0 {
		m.learnt, m.learntAmount = m.learnt+1, m.learntAmount+shown
	}
	m.estimate()
}

func (m *meter) estimate() {
	if m.unsized == 0 || m.learnt > 0 {
		m.Total.Store(m.knownBytes + m.unsized*(m.learntAmount/max(1, m.learnt)))
	}
}
