// Reads a word a line, in the dictionary's encoding, and prints it with = at each of libhyphen's breaks.
#include <stdio.h>
#include <string.h>

#include <hyphen.h>

int main(int argc, char **argv) {
	HyphenDict *dictionary = argc == 2 ? hnj_hyphen_load(argv[1]) : NULL;
	if (!dictionary) return 1;
	char word[256], weights[272], broken[544];
	while (scanf("%255s", word) == 1) {
		char **replacements = NULL;
		int *positions = NULL, *cuts = NULL;
		hnj_hyphen_hyphenate2(dictionary, word, strlen(word), weights, broken, &replacements, &positions, &cuts);
		puts(broken);
	}
	return 0;
}
