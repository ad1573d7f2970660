// lookup IDX DAT: for each line of standard input, print it beside each synonym that libmythes finds.
#include <cstdio>
#include <iostream>
#include <string>

#include <mythes.hxx>

int main(int, char **argv) {
    MyThes thesaurus(argv[1], argv[2]);
    for (std::string word; std::getline(std::cin, word);) {
        mentry *meanings;
        int count = thesaurus.Lookup(word.c_str(), word.size(), &meanings);
        for (int i = 0; i < count; i++)
            for (int j = 0; j < meanings[i].count; j++) std::cout << word << '\t' << meanings[i].psyns[j] << '\n';
        if (count) thesaurus.CleanUpAfterLookup(&meanings, count);
    }
}
