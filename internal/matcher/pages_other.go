//go:build !linux

package matcher

func (a *Automaton) allocateTable(entries int) error {
	a.table = make([]uint32, entries)
	return nil
}
