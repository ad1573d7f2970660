import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.util.*;

/** Synonyms FILE whitespace|standard: print each mapping that Lucene parses. */
public class Synonyms {
    public static void main(String[] args) throws Exception {
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        Analyzer analyzer = args[1].equals("whitespace") ? new WhitespaceAnalyzer() : new StandardAnalyzer();
        SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer) {
            public void add(CharsRef from, CharsRef to, boolean keepOriginal) {
                out.println((from + "\t" + to).replace(SynonymMap.WORD_SEPARATOR, ' '));
                super.add(from, to, keepOriginal);
            }
        };
        parser.parse(Files.newBufferedReader(Path.of(args[0])));
        parser.build();
    }
}
