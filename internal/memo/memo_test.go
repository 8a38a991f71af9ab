package memo_test

import (
	"reflect"
	"testing"

	"rulebook/internal/memo"
)

func TestHashesAreEqualOnlyForEqualSequences(t *testing.T) {
	computeHashes := func() []memo.Hash {
		h := memo.NewHasher
		return []memo.Hash{
			h().Sum(), h().AddString("").Sum(), h().AddString("a", "b").Sum(), h().AddString("ab", "").Sum(),
			h().AddString("a").AddString("b").Sum(), h().AddString("a", "b").AddString().Sum(),
			h().AddInt(2).Sum(), h().AddInt(-2).Sum(), h().AddFloat(2).Sum(), h().AddFloat(2.5).Sum(),
			h().AddBool(true, false).Sum(), h().AddBool(false, true).Sum(),
			h().AddHash(memo.Hash{1}).Sum(), h().AddHash(memo.Hash{31: 1}).Sum(),
		}
	}
	for i, a := range computeHashes() {
		for j, b := range computeHashes() {
			if (a == b) != (i == j) {
				t.Errorf("sequences %d and %d: equal hashes = %v", i, j, a == b)
			}
		}
	}
}

func TestEntryIsEvictedAfterABuildThatDoesNotUseIt(t *testing.T) {
	for cache, expected := range map[*memo.Cache]string{new(memo.Cache): "abb", nil: "aabaab"} {
		computed := ""
		for _, keys := range []string{"aab", "a", "ab"} {
			for _, key := range keys {
				if actual := cache.GetOrCompute(key, func() rune {
					computed += string(key)
					return key
				}); actual != key {
					t.Errorf("got %c for key %c", actual, key)
				}
			}
			if cache != nil {
				cache.EvictUnused()
			}
		}
		if computed != expected {
			t.Errorf("computed %s, expected %s", computed, expected)
		}
	}
}

func TestCloneSharesOnlyTheSharedPointers(t *testing.T) {
	type tree struct {
		Children []any
		Named    map[string]*tree
		Shared   *int
	}
	newTree := func() *tree {
		leaf := &tree{Shared: new(1)}
		root := &tree{Children: []any{leaf, tree{Children: []any{leaf}}}, Named: map[string]*tree{"leaf": leaf}}
		leaf.Children = []any{root}
		return root
	}
	original := newTree()
	clone := memo.Clone(original, func(pointer any) bool { _, ok := pointer.(*int); return ok })
	leaf := clone.Named["leaf"]
	if !reflect.DeepEqual(clone, original) || leaf.Shared != original.Named["leaf"].Shared ||
		clone.Children[0] != leaf {
		t.Errorf("the clone is %+v", clone)
	}
	leaf.Children[0], clone.Children[1].(tree).Children[0], clone.Named["added"] = nil, nil, nil
	if !reflect.DeepEqual(original, newTree()) {
		t.Error("modifying the clone changed the original")
	}
}
