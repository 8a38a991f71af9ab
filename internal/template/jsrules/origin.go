package jsrules

import (
	"maps"
	"weak"

	"github.com/dop251/goja"
)

// listOrigins maps each converted list to its source array or Set, so that the same object is passed back to the rules.
// It holds the lists weakly.
type listOrigins struct {
	objects        map[listKey]*goja.Object
	sweepThreshold int
}

// A listKey distinguishes a list from its copies and subslices.
type listKey struct {
	start  weak.Pointer[any]
	length int
}

// newListKey requires cap(list) > 0, so that the list has an address.
func newListKey(list []any) listKey { return listKey{weak.Make(&list[:1][0]), len(list)} }

func (o *listOrigins) addList(list []any, object *goja.Object) {
	const minSweepInterval = 1000
	if len(o.objects) >= max(o.sweepThreshold, minSweepInterval) {
		maps.DeleteFunc(o.objects, func(key listKey, _ *goja.Object) bool { return key.start.Value() == nil })
		o.sweepThreshold = len(o.objects) + minSweepInterval + len(o.objects)/4
	}
	o.objects[newListKey(list)] = object
}

// findObject returns nil for a list that did not come from the rules.
func (o *listOrigins) findObject(list []any) *goja.Object {
	if cap(list) == 0 {
		return nil
	}
	return o.objects[newListKey(list)]
}
