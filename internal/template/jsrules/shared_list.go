package jsrules

import (
	"reflect"
	"slices"

	"github.com/dop251/goja"
)

const (
	// minSharedLength is the minimum length of a list for which sharing is faster than copying.
	minSharedLength = 32
	maxSharedLists  = 16
)

// A sharedList is a long list that a template passes to the rules repeatedly, such as a whole table for each of its
// rows. Its JavaScript copy is reused, behind proxies that detect writes. A call that writes to it is aborted and
// repeated with a private copy, so no other call sees the change.
type sharedList struct {
	items []any
	// hasSentinels is set if blank cells are converted to blankSentinels.
	hasSentinels bool
	// array is nil until items are passed a second time.
	array goja.Value
	// itemCount and hasBlanks are the toJSConverter's results for array.
	itemCount int
	hasBlanks bool
	// isInUse is set while a call that received array is running.
	isInUse bool
	// isModified is set once a rule has tried to write to array. It is then no longer shared.
	isModified bool
}

// shareList returns the shared copy of items, or nil if the call needs a private copy.
func (w *toJSConverter) shareList(items []any, depth int) goja.Value {
	if !w.mayShare || len(items) < minSharedLength {
		return nil
	}
	list, isNew := w.findSharedList(items, w.usesSentinels)
	// A list that is passed twice needs two distinct copies.
	if isNew || list.isModified || list.isInUse {
		return nil
	}
	if list.array == nil {
		onWrite := w.vm.ToValue(func() {
			if list.isModified = true; list.isInUse {
				w.rejectCall("the call modified a shared list")
			}
		})
		inner := toJSConverter{engine: w.engine, usesSentinels: w.usesSentinels}
		inner.proxyFactory, _ = goja.AssertFunction(must(w.builtIn.newWriteDetector(goja.Undefined(), onWrite)))
		array := inner.convertReflected(reflect.ValueOf(items), depth)
		if inner.err != nil {
			return nil
		}
		list.array, list.itemCount, list.hasBlanks = array, inner.itemCount, inner.hasBlanks
	}
	list.isInUse, w.listsInUse = true, append(w.listsInUse, list)
	w.itemCount, w.hasBlanks = w.itemCount+list.itemCount, w.hasBlanks || list.hasBlanks
	return list.array
}

// findSharedList returns the entry for items, which it adds if there is none. Entries are in order of last use.
func (e *engine) findSharedList(items []any, hasSentinels bool) (list *sharedList, isNew bool) {
	i := slices.IndexFunc(e.sharedLists, func(list *sharedList) bool {
		return list.hasSentinels == hasSentinels && haveSameItems(list.items, items)
	})
	if i >= 0 {
		list = e.sharedLists[i]
		e.sharedLists = slices.Delete(e.sharedLists, i, i+1)
	} else if list = (&sharedList{items: items, hasSentinels: hasSentinels}); len(e.sharedLists) == maxSharedLists {
		e.sharedLists = slices.Delete(e.sharedLists, 0, 1)
	}
	e.sharedLists = append(e.sharedLists, list)
	return list, i < 0
}

func haveSameItems(a, b []any) bool {
	return len(a) == len(b) && (&a[0] == &b[0] || slices.EqualFunc(a, b, func(x, y any) bool {
		return (x == nil || reflect.TypeOf(x).Comparable()) && x == y
	}))
}

// releaseSharedLists ends the call's use of its shared lists, and reports whether it tried to modify one.
func (w *toJSConverter) releaseSharedLists() (isModified bool) {
	for _, list := range w.listsInUse {
		list.isInUse, isModified = false, isModified || list.isModified
	}
	w.listsInUse = nil
	return isModified
}

// wrapIfShared returns object, behind a write-detecting proxy if it is part of a shared list.
func (w *toJSConverter) wrapIfShared(object *goja.Object) goja.Value {
	if w.proxyFactory == nil {
		return object
	}
	return must(w.proxyFactory(goja.Undefined(), object))
}
