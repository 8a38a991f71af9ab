package jsrules

import (
	"cmp"

	"github.com/dop251/goja"
)

const (
	// minSnapshotLength is the minimum number of items for which a snapshot is faster than reconverting.
	minSnapshotLength = 100
	maxSnapshots      = 16
)

// A snapshot caches the conversion of a long array, with the items that it had then. A template may read the array once
// per row, and checking for changes is much cheaper than converting it.
type snapshot struct {
	list []any
	// arrays holds the array itself and those nested in it.
	arrays []arrayState
}

type arrayState struct {
	array *goja.Object
	items []goja.Value
}

func isArray(object *goja.Object) bool { return object.ClassName() == "Array" }

func getArrayLength(array *goja.Object) int64 { return array.Get("length").ToInteger() }

func getArrayItem(array *goja.Object, i int64) goja.Value {
	return cmp.Or(array.GetIdx(i), goja.Undefined())
}

func (s snapshot) isCurrent() bool {
	for _, original := range s.arrays {
		if getArrayLength(original.array) != int64(len(original.items)) {
			return false
		}
		for i, item := range original.items {
			if !item.SameAs(getArrayItem(original.array, int64(i))) {
				return false
			}
		}
	}
	return true
}

// convertArray converts an array, or returns its last conversion if that still holds.
func (e *engine) convertArray(array *goja.Object, s valueDescription) (any, error) {
	if last, found := e.snapshots[array]; found && last.isCurrent() {
		return last.list, nil
	}
	r := fromJSConverter{engine: e}
	list, err := r.convertObject(array, nil, s, 0)
	if err == nil && r.itemCount >= minSnapshotLength && !r.isVolatile {
		if len(e.snapshots) == maxSnapshots {
			clear(e.snapshots)
		}
		e.snapshots[array] = snapshot{list.([]any), r.arrays}
	}
	return list, err
}

// visitItems iterates like for…of. It reads an array by index, which is faster, and records its items for a snapshot.
func (r *fromJSConverter) visitItems(iterable *goja.Object, visit func(goja.Value) (shouldContinue bool)) {
	if !isArray(iterable) {
		r.isVolatile = true
		r.vm.ForOf(iterable, visit)
		return
	}
	state := arrayState{array: iterable}
	for i := range getArrayLength(iterable) {
		item := getArrayItem(iterable, i)
		if state.items = append(state.items, item); !visit(item) {
			return
		}
	}
	r.arrays = append(r.arrays, state)
}
